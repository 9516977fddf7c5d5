// The Trivium keystream, `Width` bits a cycle, earliest bit lowest. Its key has only 80 bits.
//
// The state is three shift registers in a ring. Each is fed from five taps: four on the one before it, one on itself.
//
//   +--> a: 93 bits --> b: 84 bits --> c: 111 bits --+      a starts as the key, b as the IV,
//   +------------------------------------------------+      and c as zeros with three ones at its end
//
// With `LoadBits` = 80, one `load_i` takes the key and IV, as little-endian integers. With fewer, they are
// shifted in from their low ends, after a `clear_i`; bits beyond the 80th are XORed onto the first ones.
// `valid_o` rises when the 1152 warm-up rounds are done.
//
// With `ShiftOnly`, the state changes only by shifting, so the runs between taps fit in shift-register LUTs. At five
// bits a cycle that saves some 230 flip-flops. It has two rules of its own: each `clear_i` is followed by exactly 160
// bits of key and IV, `Width` at a time; and `clear_i` erases the old state only if it is held for 111 / Width cycles.
module rl_trivium #(
    parameter int unsigned Width     = 32,
    parameter int unsigned LoadBits  = 80,
    parameter bit          ShiftOnly = 1'b0
) (
    input  logic                clk_i,
    input  logic                clear_i,
    input  logic                load_i,
    input  logic [LoadBits-1:0] key_i,
    input  logic [LoadBits-1:0] iv_i,
    input  logic                run_i,    // the warm-up waits for it
    output logic [Width-1:0]    bits_o,
    output logic                valid_o,
    input  logic                ready_i
);
  localparam int unsigned KeyBits = 80;
  localparam int unsigned WarmRounds = 1152;
  localparam int unsigned ABits = 93, BBits = 84, CBits = 111;
  localparam int unsigned APad = ABits - KeyBits, BPad = BBits - KeyBits;  // the zeros under the key and the IV
  localparam logic [2:0] CEnd = 3'b111;

  if (Width < 1 || Width > 64) begin : gen_bad_width
    $error("rl_trivium: Width must be from 1 to 64");
  end
  if (LoadBits < 1 || KeyBits % LoadBits != 0) begin : gen_bad_load
    $error("rl_trivium: LoadBits must divide 80");
  end
  if (ShiftOnly && LoadBits != Width) begin : gen_bad_shift
    $error("rl_trivium: ShiftOnly needs LoadBits equal to Width");
  end

  // A step is `Width` rounds. With `ShiftOnly`, the loads count as steps too.
  localparam int unsigned WarmSteps = (WarmRounds + Width - 1) / Width;
  localparam int unsigned LoadSteps = ShiftOnly ? 2 * KeyBits / Width : 0;
  localparam int unsigned Early = WarmSteps * Width - WarmRounds;  // keystream bits in the last warm-up step

  logic [$clog2(LoadSteps+WarmSteps+1)-1:0] steps_q;
  logic                                     step;
  assign step = valid_o ? ready_i : run_i;

  // The newest bit of each register is highest.
  logic [ABits-1:0] a_q;
  logic [BBits-1:0] b_q;
  logic [CBits-1:0] c_q;
  logic [Width-1:0] into_a, into_b, into_c, stream;

  rl_trivium_rounds #(.Width(Width)) u_rounds (
      .a_i(a_q), .b_i(b_q), .c_i(c_q), .into_a_o(into_a), .into_b_o(into_b), .into_c_o(into_c), .stream_o(stream)
  );

  if (ShiftOnly) begin : gen_shift_only
    // A load shifts all three registers. Zeros enter c, and the top of each pad, and have filled them by the last load.
    localparam logic [APad-1:0] AKept = {APad{1'b1}} >> Width;
    localparam logic [BPad-1:0] BKept = {BPad{1'b1}} >> Width;

    logic             folding;  // the first 80 bits are in, and come round again
    logic [Width-1:0] key, iv;
    assign folding = 32'(steps_q) >= LoadSteps / 2;
    assign key     = folding ? key_i ^ a_q[APad+:Width] : key_i;
    assign iv      = folding ? iv_i ^ b_q[BPad+:Width] : iv_i;

    always_ff @(posedge clk_i) begin
      if (step || load_i || clear_i) begin
        a_q <= {into_a, a_q[ABits-1:Width]};
        b_q <= {into_b, b_q[BBits-1:Width]};
        c_q <= {into_c, c_q[CBits-1:Width]};
      end
      if (load_i) begin
        a_q[ABits-1-:Width]  <= key;
        b_q[BBits-1-:Width]  <= iv;
        c_q[CBits-1-:Width]  <= '0;
        c_q[$bits(CEnd)-1:0] <= CEnd;
        for (int place = 0; place < APad; place++) if (!AKept[place]) a_q[place] <= 1'b0;
        for (int place = 0; place < BPad; place++) if (!BKept[place]) b_q[place] <= 1'b0;
      end
      if (clear_i) begin
        a_q[ABits-1-:Width] <= '0;
        b_q[BBits-1-:Width] <= '0;
        c_q[CBits-1-:Width] <= '0;
      end
    end

`ifndef SYNTHESIS
    rl_assert #(.Otherwise("Trivium was run before 160 bits were loaded, or was given more")) u_load_length (
        .clk_i,
        .reset_i(clear_i),
        .holds_i(!valid_o && 32'(steps_q) < LoadSteps ? !step : !load_i)
    );
`endif
  end else begin : gen_parallel
    function automatic logic [KeyBits-1:0] loaded(logic [KeyBits-1:0] old, logic [LoadBits-1:0] bits);
      return LoadBits == KeyBits ? KeyBits'(bits) : KeyBits'({bits ^ old[LoadBits-1:0], old} >> LoadBits);
    endfunction

    logic [KeyBits-1:0] key, iv;
    assign key = loaded(a_q[APad+:KeyBits], key_i);
    assign iv  = loaded(b_q[BPad+:KeyBits], iv_i);

    always_ff @(posedge clk_i) begin
      if (step) begin
        a_q <= {into_a, a_q[ABits-1:Width]};
        b_q <= {into_b, b_q[BBits-1:Width]};
        c_q <= {into_c, c_q[CBits-1:Width]};
      end
      if (load_i) begin
        a_q[APad+:KeyBits] <= key;
        b_q[BPad+:KeyBits] <= iv;
      end
      if (load_i || clear_i) begin
        a_q[APad-1:0] <= '0;
        b_q[BPad-1:0] <= '0;
        c_q           <= CBits'(CEnd);
      end
      if (clear_i) begin
        a_q[APad+:KeyBits] <= '0;
        b_q[BPad+:KeyBits] <= '0;
      end
    end
  end

  // Where `Width` does not divide the warm-up, each word of output begins with the end of the step before.
  logic [Width-1:0] previous_q;

  always_ff @(posedge clk_i) begin
    if (step) begin
      previous_q <= stream;
      bits_o     <= Width'({stream, previous_q} >> (Width - Early));
      if (32'(steps_q) == LoadSteps + WarmSteps) valid_o <= 1'b1;
    end
    if (step || (ShiftOnly && load_i)) steps_q <= steps_q + 1'b1;
    if (clear_i || (!ShiftOnly && load_i)) begin
      steps_q <= '0;
      valid_o <= 1'b0;
    end
    if (clear_i) begin
      previous_q <= '0;
      bits_o     <= '0;
    end
  end
endmodule
