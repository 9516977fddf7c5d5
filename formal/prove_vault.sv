// After a reset or zeroize, `rl_vault` gives the core nothing of the host's until the core has the root. No host can
// send a seed or a root, or draw without fresh seeds from a source that has not failed.
//
// With `Masked` the same holds after the core has answered FAULT, and a command that was waiting gets that status. If
// the source fails before the first seeds are complete, the core gets no root and no secret work.
//
// The host, the noise, the root and the core's answers are free. The core only has to wait for a command before it
// answers. `Steady` leaves one of those runs, in which the noise alternates, nothing stalls and the host always draws.
// The core answers OK, but for one FAULT after each draw. The solver can follow that through the start-up test to the
// covers that lie beyond it.
module prove_vault
  import rl_common_pkg::*;
  import rl_protocol_pkg::*;
#(
    parameter int unsigned EntropyPercent = 50,
    parameter int unsigned Timeout        = 4,
    parameter bit          Masked         = 1'b0,
    parameter bit          Steady         = 1'b0
) (
    input logic        clk_i,
    input logic        rst_i,
    input logic        zeroize_i,
    input logic [31:0] in_data_i,
    input logic [3:0]  in_keep_i,
    input logic        in_last_i,
    input logic        in_valid_i,
    input logic        out_ready_i,
    input logic        noise_i,
    input logic        noise_valid_i,
    input logic        core_in_ready_i,
    input logic [31:0] core_out_data_i,
    input logic        core_out_last_i,
    input logic        core_out_valid_i
);
  localparam int unsigned PercentPerSeed = 256 * EntropyPercent;

  // What an onlooker at the ports knows.
  logic        started_q = 1'b0, odd_q = 1'b0;
  logic        has_drawn_q;  // the core's last answer was to the host
  logic [7:0][31:0] root_q;  // any value, for all time
  logic [3:0]  words_q;      // that the core has of its command, up to 9
  logic        seeding_q, rooting_q, owed_q;  // that command is SEED; is LOAD_ROOT; is whole, and not yet answered
  logic        rooted_q;     // the core has answered LOAD_ROOT, and has had no fault since
  logic        lost_q;       // it had one while the host's command waited
  logic [5:0]  seeds_q;      // whole seeds since any other command, up to 32
  logic [5:0]  samples_q;    // since the core last took a word, up to 32
  logic [31:0] latest_q;     // the last 32 samples
  logic        offered_q;    // the word for the core was on offer in the last cycle too
  logic [36:0] host_word_q;  // the last that the host sent
  logic        asking_q, too_late_q;  // the host has a command in hand; it began after the source had failed
  logic [32:0] answer_q;     // the core's last word for the host
  logic        relayed_q;    // the host's command has reached the core
  logic [2:0]  idle_q;       // cycles for which the wrapper has waited for neither party, with a failed source

  logic [36:0] host_word;
  logic [31:0] core_data;
  logic        host_valid, host_ready, rst, zeroize, noise, noise_valid, core_ready, core_valid, core_last;
  assign host_word   = Steady ? {5'h1f, 16'b0, FormDrawn, 4'h1, OpcodeKeygen} : {in_last_i, in_keep_i, in_data_i};
  assign host_valid  = Steady || in_valid_i;
  assign host_ready  = Steady || out_ready_i;
  assign rst         = Steady ? !started_q : rst_i;
  assign zeroize     = !Steady && zeroize_i;
  assign noise       = Steady ? odd_q : noise_i;
  assign noise_valid = Steady || noise_valid_i;
  assign core_ready  = Steady || core_in_ready_i;
  assign core_valid  = (Steady || core_out_valid_i) && owed_q;
  assign core_data   = Steady ? 32'(has_drawn_q ? StatusFault : StatusOk) : core_out_data_i;
  assign core_last   = Steady || core_out_last_i;

  logic [31:0] out_data, data;
  logic [3:0]  keep;
  logic        in_ready, out_last, out_valid, last, valid, core_out_ready;

  rl_vault #(.EntropyPercent(EntropyPercent), .Timeout(Timeout), .Masked(Masked)) dut (
      .clk_i,
      .rst_i           (rst),
      .zeroize_i       (zeroize),
      .in_data_i       (host_word[31:0]),
      .in_keep_i       (host_word[35:32]),
      .in_last_i       (host_word[36]),
      .in_valid_i      (host_valid),
      .in_ready_o      (in_ready),
      .out_data_o      (out_data),
      .out_keep_o      (),
      .out_last_o      (out_last),
      .out_valid_o     (out_valid),
      .out_ready_i     (host_ready),
      .noise_i         (noise),
      .noise_valid_i   (noise_valid),
      .root_key_i      (root_q),
      .core_in_data_o  (data),
      .core_in_keep_o  (keep),
      .core_in_last_o  (last),
      .core_in_valid_o (valid),
      .core_in_ready_i (core_ready),
      .core_out_data_i (core_data),
      .core_out_keep_i (4'hf),
      .core_out_last_i (core_last),
      .core_out_valid_i(core_valid),
      .core_out_ready_o(core_out_ready)
  );

  header_t header;
  logic    wipe, taken, sent, enters, leaves, opens, of_seed, of_root, own, draws, faults;
  assign header  = data;
  assign wipe    = rst || zeroize;
  assign taken   = host_valid && in_ready;
  assign sent    = out_valid && host_ready;
  assign enters  = valid && core_ready;
  assign leaves  = core_valid && core_out_ready;
  assign opens   = valid && words_q == 0;
  assign of_seed = words_q == 0 ? opens && header.opcode == OpcodeSeed : seeding_q;
  assign of_root = words_q == 0 ? opens && header.opcode == OpcodeLoadRoot : rooting_q;
  assign own     = of_seed || of_root;
  assign faults  = Masked && leaves && core_last && core_data[7:0] == StatusFault;
  assign draws   = opens && ((header.opcode inside {OpcodeKeygen, OpcodeEncaps} && header.slot[6:4] == 3'd4) ||
                             (header.opcode == OpcodeSign && header.slot[6:4] inside {3'd4, 3'd5, 3'd6}));

  always_ff @(posedge clk_i) begin
    started_q <= started_q || wipe;
    odd_q     <= !odd_q;
    root_q    <= root_q;
    offered_q <= valid && !core_ready;
    idle_q    <= dut.failed && !(in_ready || out_valid || valid || owed_q) ? idle_q + 1'b1 : '0;
    if (noise_valid) latest_q <= {noise, latest_q[31:1]};
    if (noise_valid && samples_q < 32) samples_q <= samples_q + 1'b1;
    if (enters) begin
      seeding_q <= of_seed;
      rooting_q <= of_root;
      owed_q    <= last;
      samples_q <= '0;
      if (words_q < 9) words_q <= words_q + 1'b1;
      if (of_seed && words_q == 8 && keep == 4'hf && seeds_q < 32) seeds_q <= seeds_q + 1'b1;
      if (!of_seed) seeds_q <= '0;
      if (!own) relayed_q <= 1'b1;
    end
    if (leaves && !own) answer_q <= {core_last, core_data};
    if (leaves && core_last) begin
      owed_q  <= 1'b0;
      words_q <= '0;
      if (rooting_q) rooted_q <= 1'b1;
    end
    if (leaves || wipe) has_drawn_q <= !own && !wipe;
    if (faults) {rooted_q, seeds_q} <= '0;
    if (faults && own && asking_q) lost_q <= 1'b1;
    if (taken) begin
      host_word_q <= host_word;
      asking_q    <= 1'b1;
      if (!asking_q) too_late_q <= dut.failed;
    end
    if (wipe || (sent && out_last)) {asking_q, too_late_q, relayed_q, lost_q} <= '0;
    if (wipe) {words_q, seeding_q, rooting_q, owed_q, rooted_q, seeds_q, samples_q, offered_q, idle_q} <= '0;
  end

  check_hold #(.Width(37)) command (
      .clk_i, .drop_i(wipe || !started_q), .data_i({last, keep, data}), .valid_i(valid), .ready_i(core_ready)
  );
  check_hold #(.Width(33)) response (
      .clk_i, .drop_i(wipe || !started_q), .data_i({out_last, out_data}), .valid_i(out_valid), .ready_i(host_ready)
  );

  logic [7:0] status;
  logic       cut_short, tells_of_fault, needs_masks;
  assign status         = out_data[7:0];
  assign cut_short      = dut.failed && last && keep == '0;
  assign tells_of_fault = Masked && out_last && status == StatusFault;
  assign needs_masks    = header.opcode inside {OpcodeKeygen, OpcodeLoadPrivate, OpcodeEncaps, OpcodeDecaps};

  always_comb begin
    if (started_q) begin
      if (!rooted_q && !(Masked && dut.failed)) begin
        the_host_waits_for_the_root : assert (!in_ready && (!out_valid || tells_of_fault));
        if (valid) only_seeds_come_before_the_root : assert (own);
      end
      if (!rooted_q && opens) no_secret_work_comes_before_the_root : assert (!needs_masks);
      if (lost_q) a_waiting_command_learns_of_a_fault : assert (!relayed_q && (!out_valid || tells_of_fault));

      // So every word before the root is a constant, noise or the root, and the same holds of any SEED after it.
      if (opens && own) own_headers_are_fixed : assert (data[31:8] == '0 && keep == 4'hf && !last);
      if (opens && of_root) there_is_one_root : assert (!rooted_q);
      if (opens && of_root && (Masked || !dut.failed)) begin
        the_seeds_come_first : assert (seeds_q * PercentPerSeed >= 100 * 384);
      end
      if (opens && of_seed) the_start_up_test_comes_first : assert (dut.started);
      if (valid && !opens && own && !(of_seed && cut_short)) begin
        own_commands_are_whole : assert (keep == 4'hf && last == (words_q == 8));
        if (of_root) the_root_is_the_port_s : assert (data == root_q[words_q-1]);
        if (of_seed && !offered_q) a_seed_is_fresh_noise : assert (samples_q == 32 && data == latest_q);
      end

      if (draws) a_draw_follows_fresh_seeds : assert (seeds_q * PercentPerSeed >= 100 * 256);
      if (draws) a_failed_source_stops_drawing : assert (!too_late_q);
      a_failed_source_holds_nothing_up : assert (idle_q <= 4);

      if (owed_q) the_core_has_one_command_at_a_time : assert (!valid);
      if (valid && !own) the_host_s_words_are_unchanged : assert (asking_q && {last, keep, data} == host_word_q);
      if (!valid && (owed_q || !own)) the_core_s_idle_lines_are_zero : assert (data == '0);
      if (out_valid && relayed_q) the_core_s_words_are_unchanged : assert ({out_last, out_data} == answer_q);
      if (out_valid && !relayed_q) begin
        a_refusal_is_its_status_alone : assert (asking_q && out_last && out_data == {16'b0, ~status, status} &&
                                                (status inside {StatusBadLength, StatusKeyLocked, StatusNoSeed} ||
                                                 lost_q));
      end
      if (!out_valid) idle_lines_are_zero : assert (out_data == '0 && !out_last);
    end
  end

  if (Steady) begin : gen_good_source
    always_comb if (started_q) passes_a_draw : cover (draws && enters);
    if (Masked) begin : gen_masked
      always_comb if (started_q) tells_a_waiting_command_of_a_fault : cover (sent && lost_q);
    end
  end else begin : gen_any_source
    always_comb begin
      if (started_q) answers_the_host : cover (sent && out_last && relayed_q);
      if (started_q) refuses_a_seed : cover (sent && !relayed_q && status == StatusKeyLocked);
      if (started_q) refuses_a_draw : cover (sent && !relayed_q && status == StatusNoSeed);
    end
    if (Masked) begin : gen_masked
      always_comb if (started_q) recovers : cover (dut.restart);
    end else begin : gen_unmasked
      always_comb if (started_q) is_zeroized_within_the_root : cover (zeroize && of_root && words_q == 4);
    end
  end

  // Lemmas for the induction. They tie what the onlooker knows to the states of the wrapper and of its feeder. Yosys
  // cannot name an enum's members from outside a module, so they are repeated here.
  typedef enum logic [2:0] {Feed, Header, Judge, Pass, Answer, Refuse, Recover} state_e;
  typedef enum logic [3:0] {
    Choose, SeedHeader, Gather, SeedWord, Abandon, RootHeader, Fetch, RootWord, Await, Idle
  } feeder_e;

  state_e  state;
  feeder_e feeder;
  assign state  = state_e'(dut.state_q);
  assign feeder = feeder_e'(dut.u_feeder.state_q);

  logic       in_seed, in_fields, in_root, root_to_come, reseeds, opens_for_host, has_answered;
  logic [6:0] seeds_due;  // those that the core has, or will have unless the source fails
  assign in_seed        = feeder inside {Gather, SeedWord, Abandon};
  assign in_fields      = in_seed || feeder inside {Fetch, RootWord};
  assign in_root        = feeder inside {Fetch, RootWord} || (feeder == Await && rooting_q);
  assign root_to_come   = dut.u_feeder.root_owed_q || feeder == RootHeader;
  assign reseeds        = state == Feed && dut.full_q;
  assign opens_for_host = state == Pass && words_q == 0;
  assign has_answered   = state inside {Header, Recover} && out_valid;
  assign seeds_due      = seeds_q + (feeder == Idle ? '0 : dut.u_feeder.seeds_owed_q) + in_seed;

  always_comb begin
    if (started_q) begin
      lemma_states : assert (state <= (Masked ? Recover : Refuse) && feeder <= Idle);
      if (state != Feed) lemma_one_sender : assert (feeder == Idle);
      lemma_owed : assert (owed_q == (feeder == Await || state == Answer));
      if (state != Pass) lemma_open : assert ((words_q != 0) == (in_fields || owed_q));
      if (words_q != 0) lemma_seeding : assert (seeding_q == (state == Feed && !in_root) && rooting_q == in_root);
      if (in_fields) lemma_words : assert (words_q == dut.u_feeder.word_q + 4'd1);
      if (feeder inside {SeedHeader, RootHeader}) lemma_first_word : assert (dut.u_feeder.word_q == 0);

      lemma_rooted : assert (rooted_q == !(root_to_come || in_root || state == Recover) && !(root_to_come && in_root));
      if (feeder == Idle && root_to_come) lemma_starved : assert (Masked && dut.failed);
      if (reseeds && !lost_q && feeder != Idle) lemma_root_first : assert (rooted_q);
      if (opens_for_host) lemma_masks : assert (!dut.lacks_masks);
      if (reseeds || state == Refuse) lemma_lost : assert (lost_q == dut.lost_key);
      else if (lost_q) lemma_told : assert (Masked && has_answered);
      if (state == Recover && out_valid) lemma_fault : assert (relayed_q && tells_of_fault);
      if (Masked && feeder == RootHeader) lemma_masks_first : assert (seeds_q * PercentPerSeed >= 100 * 384);
      if (feeder == Abandon || too_late_q) lemma_failed : assert (dut.failed);
      if (!asking_q) lemma_in_time : assert (!too_late_q);
      if (feeder == SeedHeader) lemma_seed_owed : assert (dut.u_feeder.seeds_owed_q != 0);
      if (root_to_come && !dut.failed) lemma_first_seeds : assert (seeds_due * PercentPerSeed >= 100 * 384);
      if (reseeds && !dut.failed && !lost_q) lemma_reseeds : assert (seeds_due * PercentPerSeed >= 100 * 256);

      if (!in_seed && feeder != RootWord) lemma_no_data : assert (dut.u_feeder.data_q == '0);
      if (feeder == Gather) lemma_samples : assert (samples_q == dut.u_feeder.samples_q);
      else if (feeder != Abandon) lemma_no_samples : assert (dut.u_feeder.samples_q == '0);
      if (feeder == Gather) lemma_noise : assert ((dut.u_feeder.data_q ^ latest_q) >> (32 - samples_q) == '0);

      lemma_word : assert (dut.word_q == (dut.full_q ? host_word_q : '0));
      if (state inside {Header, Answer, Recover}) lemma_empty : assert (!dut.full_q);
      if (state == Judge || opens_for_host) lemma_full : assert (dut.full_q);
      if (reseeds || opens_for_host) lemma_allowed : assert (!dut.locked);
      lemma_asking : assert (asking_q == (reseeds || has_answered || !(state inside {Feed, Header, Recover})));
      if (!has_answered) lemma_relayed : assert (relayed_q == (state inside {Pass, Answer} && !opens_for_host));
      if (out_valid) lemma_status_word : assert (out_last ? has_answered : state == Answer);
      lemma_refusal : assert (dut.refusal_q inside {StatusBadLength, StatusKeyLocked, StatusNoSeed} || dut.lost_key);
    end
  end
endmodule
