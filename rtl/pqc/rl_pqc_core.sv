// The cores for the standards: ML-KEM (FIPS 203), ML-DSA (FIPS 204), or both over one Keccak.
//
// The port frames each command. The gate judges its header and chooses a program, and the engine runs that program.
// docs/micro-code.md follows one command all the way through.
//
// `KemSets` and `DsaSets` have a bit for each parameter set, the smallest lowest. Without `Sign`, ML-DSA only verifies.
// Without `KeyExport`, no command sends a private key. `Folded` makes the small cores: their Keccak works on an eighth
// of its state at a time, in LUT RAM, and their signer keeps none of its matrix.
// With `PinnedKeys`, VERIFY accepts only the public keys whose hashes are that many of the lowest `PinnedHashes`.
//
// `Vault` adds a generator and a root, from which the core draws and derives secrets itself (docs/vault.md). `Hash`
// adds the command HASH. `Masked` keeps ML-KEM's secrets in two shares, and checks for faults (docs/masking.md).
//
// After each command the engine is scrubbed of all but the held keys and the vault. With `AwaitScrub` the status word
// waits for that. Otherwise it runs behind the response, and gives way to the next command. A verifier has no secrets,
// and no scrub, unless it has HASH.
module rl_pqc_core
  import rl_common_pkg::*;
  import rl_protocol_pkg::*;
  import rl_pqc_isa_pkg::*;
  import rl_pqc_pkg::*;
#(
    parameter logic [8*NameBytes-1:0] Name           = "pqc",
    parameter int unsigned            KemSets        = 7,
    parameter int unsigned            DsaSets        = 7,
    parameter int unsigned            Sign           = 1,
    parameter int unsigned            KeyExport      = 1,
    parameter int unsigned            KemButterflies = 4,
    parameter int unsigned            DsaButterflies = 4,
    parameter int unsigned            AwaitScrub     = 0,
    parameter int unsigned            Folded         = 0,
    parameter int unsigned            Vault          = 0,
    parameter int unsigned            Hash           = 0,
    parameter int unsigned            PinnedKeys     = 0,
    parameter pinned_hashes_t         PinnedHashes   = '0,
    parameter int unsigned            Masked         = 0
) (
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        zeroize_i,
    input  logic [31:0] in_data_i,
    input  logic [3:0]  in_keep_i,
    input  logic        in_last_i,
    input  logic        in_valid_i,
    output logic        in_ready_o,
    output logic [31:0] out_data_o,
    output logic [3:0]  out_keep_o,
    output logic        out_last_o,
    output logic        out_valid_o,
    input  logic        out_ready_i
);
  if (KemSets > 7 || DsaSets > 7 || KemSets + DsaSets == 0) begin : gen_bad_sets
    $error("rl_pqc_core: KemSets and DsaSets must be from 0 to 7, and not both 0");
  end
  if (!(KemButterflies inside {2, 4}) || !(DsaButterflies inside {2, 4})) begin : gen_bad_butterflies
    $error("rl_pqc_core: KemButterflies and DsaButterflies must be 2 or 4");
  end
  if (Folded != 0 && DsaSets != 0 && DsaButterflies != 2) begin : gen_bad_fold
    $error("rl_pqc_core: with Folded, DsaButterflies must be 2");
  end
  if (Masked != 0 && (DsaSets != 0 || Folded == 0 || KemButterflies != 2)) begin : gen_bad_masking
    $error("rl_pqc_core: Masked needs Folded, two KemButterflies and no DsaSets");
  end
  if (PinnedKeys > (DsaSets != 0 ? MaxPinnedKeys : 0)) begin : gen_bad_pins
    $error("rl_pqc_core: PinnedKeys must be from 0 to 4, and needs a set of ML-DSA");
  end
  if (PinnedHashes >> (8 * KeyHashBytes * PinnedKeys) != '0) begin : gen_uncounted_pins
    $error("rl_pqc_core: PinnedHashes has more hashes than PinnedKeys counts");
  end

  localparam bit HasKem = KemSets != 0;
  localparam bit Signs = DsaSets != 0 && Sign != 0;

  if (Vault != 0 && !HasKem && !Signs) begin : gen_bad_vault
    $error("rl_pqc_core: a core that only verifies has no use for Vault");
  end

  localparam int unsigned BufferWords =
      Signs ? rl_mldsa_pkg::SignerWords : HasKem ? rl_mlkem_pkg::BufferWords : rl_mldsa_pkg::VerifierWords;

  // A wipe counts through the deepest RAM. That is the buffer, or a masked core's RAMs of shares.
  localparam int unsigned WipeRows = Masked != 0 ? RegionBytes << $bits(region_t) : BufferWords;

  // The programs that these parameters ask for. The others take no room in the ROM.
  function automatic programs_t wanted_programs();
    programs_t wanted = '0;
    parts_t    all_parts = '1;
    parts_t    verification = '0;
    all_parts[PartExport]    = KeyExport != 0;
    all_parts[PartDerived]   = Vault != 0;
    all_parts[PartDrawnKey]  = Vault != 0;
    all_parts[PartDrawn]     = Vault != 0;
    verification[PartPublic] = 1'b1;
    for (int set = 0; set < SetsPerScheme; set++) begin
      if (KemSets[set]) wanted[SchemeKem][set] = all_parts;
      if (DsaSets[set]) wanted[SchemeDsa][set] = Signs ? all_parts : verification;
    end
    return wanted;
  endfunction
  localparam programs_t Built = wanted_programs();

  function automatic services_t wanted_services();
    services_t wanted = {ServiceCount{Vault != 0}};
    wanted[ServiceInstantiate] = Vault != 0 || Masked != 0;
    wanted[ServiceHash]        = Hash != 0;
    return wanted;
  endfunction
  localparam services_t Services = wanted_services();

  wipe_t       port_wipe, wipe;
  header_t     header;
  status_e     refusal, result;
  logic [31:0] word, reply, port_data;
  logic [15:0] attempts;
  logic [3:0]  keep;
  logic        start, word_valid, word_ready, tail, ended, out_of_range, close;
  logic        reply_valid, reply_ready, done, finish, failed, port_last, port_valid, port_ready, port_takes;
  logic        alarmed, recovering, recovered, reports_fault;  // all low unless `Masked`
  assign in_ready_o = port_takes && !recovering;

  // The mover zeroes the words that a packet lacks, which costs it no gates.
  rl_command_port #(.Name(Name), .WipeRows(WipeRows), .ZeroFill(1'b0)) u_port (
      .clk_i,
      .rst_i,
      .zeroize_i,
      .in_data_i,
      .in_keep_i,
      .in_last_i,
      .in_valid_i    (in_valid_i && !recovering),
      .in_ready_o    (port_takes),
      .out_data_o    (port_data),
      .out_keep_o,
      .out_last_o    (port_last),
      .out_valid_o   (port_valid),
      .out_ready_i   (port_ready),
      .wipe_o        (port_wipe),
      .header_o      (header),
      .refusal_i     (alarmed ? StatusFault : refusal),
      .start_o       (start),
      .word_o        (word),
      .keep_o        (keep),
      .word_valid_o  (word_valid),
      .word_ready_i  (word_ready),
      .tail_i        (tail),
      .ended_o       (ended),
      .out_of_range_i(out_of_range),
      .close_i       (close || reply_valid || done || recovered),  // a program has checked its input before it sends
      .reply_i       (reply),
      .reply_valid_i (reply_valid && !alarmed),
      .reply_ready_o (reply_ready),
      .done_i        (done || recovered),
      .result_i      (result),
      .attempts_i    (attempts),
      .finish_o      (finish),
      .failed_o      (failed)
  );

  programs_t     chosen;
  services_t     service;
  conditions_t   conditions;
  hash_request_t hash;
  held_t         held;
  vault_t        vault;
  sets_t         dsa_set;
  masking_t      masking;
  logic          dsa, gate_fault, engine_fault;

  rl_pqc_gate #(.Built(Built), .Services(Services), .Masked(Masked != 0)) u_gate (
      .clk_i,
      .clear_i     (wipe.on),
      .header_i    (header),
      .refusal_o   (refusal),
      .program_o   (chosen),
      .service_o   (service),
      .dsa_o       (dsa),
      .dsa_set_o   (dsa_set),
      .conditions_o(conditions),
      .hash_o      (hash),
      .held_o      (held),
      .vault_o     (vault),
      .masking_o   (masking),
      .fault_o     (gate_fault),
      .finish_i    (finish),
      .succeeded_i (!failed && !alarmed && result == StatusOk)
  );

  wipe_t engine_wipe;
  logic  engine_start, scrub_pending;

  if (HasKem || Signs || Hash != 0) begin : gen_scrubber
    rl_pqc_scrubber #(.Rows(WipeRows)) u_scrubber (
        .clk_i,
        .wipe_i   (wipe),
        .finish_i (finish),
        .start_i  (start),
        .wipe_o   (engine_wipe),
        .start_o  (engine_start),
        .pending_o(scrub_pending)
    );
  end else begin : gen_no_scrubber
    assign engine_wipe   = wipe;
    assign engine_start  = start;
    assign scrub_pending = 1'b0;
  end

  // A scrub begins as the port makes the status word, so that is the only word that can be held back.
  logic holds_status;
  assign holds_status = (AwaitScrub != 0 || masking.unprotected) && scrub_pending;
  assign out_data_o   = holds_status ? '0 : reports_fault ? {16'b0, ~StatusFault, StatusFault} : port_data;
  assign out_last_o   = port_last && !holds_status;
  assign out_valid_o  = port_valid && !holds_status;
  assign port_ready   = out_ready_i && !holds_status;

  if (Masked != 0) begin : gen_alarm
    if (Name[0+:8*7] != "-masked") begin : gen_bad_name
      $error("rl_pqc_core: with Masked, Name must end in -masked, which tells the C driver to send secrets in shares");
    end

    rl_pqc_alarm #(.WipeRows(WipeRows)) u_alarm (
        .clk_i,
        .rst_i,
        .zeroize_i,
        .fault_i   (gate_fault || engine_fault),
        .header_i  (header),
        .start_i   (start),
        .finish_i  (finish),
        .scrubs_i  (engine_wipe.on),
        .withheld_i(holds_status),
        .status_i  (out_data_o[$bits(status_e)-1:0]),
        .answered_i(out_valid_o && out_ready_i && out_last_o),
        .wipe_o    (wipe),
        .alarmed_o (alarmed),
        .replaces_o(reports_fault)
    );
    assign recovering = wipe.on;
    assign recovered  = alarmed && !wipe.on;

    logic unused_wipe;
    assign unused_wipe = ^port_wipe;
  end else begin : gen_no_alarm
    logic unused_faults;
    assign unused_faults = gate_fault || engine_fault;
    assign wipe          = port_wipe;
    assign alarmed       = 1'b0;
    assign recovering    = 1'b0;
    assign recovered     = 1'b0;
    assign reports_fault = 1'b0;
  end

  rl_pqc_engine #(
      .Built         (Built),
      .Services      (Services),
      .BufferWords   (BufferWords),
      .HasKem        (HasKem),
      .DsaSets       (sets_t'(DsaSets)),
      .Signs         (Signs),
      .PinnedKeys    (PinnedKeys),
      .PinnedHashes  (PinnedHashes),
      .KemButterflies(KemButterflies),
      .DsaButterflies(DsaButterflies),
      .Folded        (Folded != 0),
      .Masked        (Masked != 0)
  ) u_engine (
      .clk_i,
      .wipe_i        (engine_wipe),
      .held_i        (held),
      .vault_i       (vault),
      .erase_i       (wipe.on),
      .fault_o       (engine_fault),
      .start_i       (engine_start),
      .program_i     (chosen),
      .service_i     (service),
      .dsa_i         (dsa),
      .dsa_set_i     (dsa_set),
      .conditions_i  (conditions),
      .hash_i        (hash),
      .masking_i     (masking),
      .word_i        (word),
      .keep_i        (keep),
      .word_valid_i  (word_valid),
      .word_ready_o  (word_ready),
      .tail_o        (tail),
      .ended_i       (ended),
      .out_of_range_o(out_of_range),
      .close_o       (close),
      .failed_i      (failed),
      .reply_o       (reply),
      .reply_valid_o (reply_valid),
      .reply_ready_i (reply_ready),
      .done_o        (done),
      .result_o      (result),
      .attempts_o    (attempts)
  );
endmodule
