// Trivium as a source of masks: 64 rounds in each cycle. `rl_trivium` describes the cipher.
//
// It has no key to load. `seed_i` is added to its feedback instead, so a seed joins what is in the state and never
// replaces it. `Number` sets the starting state, so that streams which get the same seed differ.
module rl_mask_stream #(
    parameter logic [7:0] Number = '0
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        runs_i,
    input  logic [31:0] seed_i,  // zero when there is none
    output logic [63:0] bits_o,  // straight from the state, so they need a register
    output logic        pulse_o  // one bit of the state, which shows that it is moving
);
  logic [92:0]  a_q;
  logic [83:0]  b_q;
  logic [110:0] c_q;
  logic [63:0]  into_a, into_b, into_c;

  rl_trivium_rounds #(.Width(64)) u_rounds (
      .a_i(a_q), .b_i(b_q), .c_i(c_q), .into_a_o(into_a), .into_b_o(into_b), .into_c_o(into_c), .stream_o(bits_o)
  );

  assign pulse_o = a_q[0];

  always_ff @(posedge clk_i) begin
    if (runs_i) begin
      a_q <= {into_a ^ 64'(seed_i), a_q[92:64]};
      b_q <= {into_b, b_q[83:64]};
      c_q <= {into_c, c_q[110:64]};
    end
    // Trivium's own starting state, for a key of zero and `Number` as the IV.
    if (clear_i) begin
      a_q <= '0;
      b_q <= 84'({Number, 4'b0});
      c_q <= 111'b111;
    end
  end
endmodule
