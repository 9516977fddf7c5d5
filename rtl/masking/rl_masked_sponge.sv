// SHA3-256, SHA3-512, SHAKE128 and SHAKE256 (FIPS 202) on bytes in two XOR shares. A public byte has zero for share 1.
// It assumes that `masks_i` is fresh, and nothing of how the bytes are shared.
//
// `start_i` begins a hash at any time. After the message's bytes comes one more step, with `in_last_i`, whose data
// is ignored. The output never ends: take as much as the hash has.
//
// A permutation is 25 passes over the state, each of which ends one round and begins the next, as in
// `rl_keccak_folded`. It takes 250 cycles. `fault_o` says that a state or the count of passes has been disturbed.
module rl_masked_sponge
  import rl_common_pkg::*;
  import rl_keccak_pkg::*;
  import rl_masking_pkg::*;
(
    input  logic         clk_i,
    input  wipe_t        wipe_i,
    input  logic         start_i,
    input  logic [1:0]   hash_i,  // a `hash_e`
    input  shared_byte_t in_shares_i,
    input  logic         in_last_i,
    input  logic         in_valid_i,
    output logic         in_ready_o,
    output shared_byte_t out_shares_o,
    output logic         out_valid_o,
    input  logic         out_ready_i,
    input  slices_t      masks_i,
    output logic         fault_o
);
  localparam int unsigned PassBits = $clog2(Rounds + 1);
  localparam group_t LastGroup = '1;

  // Iota's constant for every value of `pass_q`, a byte for each group. Pass 0 has none.
  localparam logic [2**PassBits-1:0][7:0][7:0] Constants = (64 << PassBits)'({round_constants(), 64'b0});

  // The bits that tell the two kinds of hash apart with the padding's first one, and its last one (FIPS 202, B.2).
  localparam logic [7:0] Sha3Suffix = 8'h06;
  localparam logic [7:0] ShakeSuffix = 8'h1f;
  localparam logic [7:0] LastOne = 8'h80;

  typedef enum logic [3:0] {
    Idle,    // after a wipe; like `Clear`, it writes zeros
    Clear,
    Absorb,
    Seal,    // adds the padding's last one to the last byte of the rate
    Settle,  // the last byte is written
    Parity,  // reads the last group, for its parities alone
    Pass,    // reads each group
    Drain,   // the last group is written
    Squeeze
  } state_e;

  (* fsm_encoding = "none" *) state_e state_q;
  state_e                             state_d;
  logic                               padded_q, padded_d;  // the message has ended

  group_t              group_q;
  logic [4:0]          lane_q, last_lane_q;
  logic [PassBits-1:0] pass_q, pass_inverted_q;  // two counters, of which the second runs down
  logic                half_q;                   // the half of the RAM that has the state
  logic                mixes_q;                  // this pass is not the first
  logic                shakes_q;

  logic absorbs, pads, squeezes, last_group, ends_block, last_pass;
  assign in_ready_o = state_q == Absorb;
  assign absorbs    = in_ready_o && in_valid_i;
  assign pads       = absorbs && in_last_i;
  assign squeezes   = state_q == Squeeze && (!out_valid_o || out_ready_i);
  assign last_group = group_q == LastGroup;
  assign ends_block = last_group && lane_q == last_lane_q;
  assign last_pass  = 32'(pass_q) == Rounds;

  always_comb begin
    state_d  = state_q;
    padded_d = padded_q || pads;
    unique case (state_q)
      Clear:   if (last_group) state_d = Absorb;
      Absorb:  if (absorbs) state_d = ends_block ? Settle : in_last_i ? Seal : Absorb;
      Seal:    state_d = Settle;
      Settle:  state_d = Parity;
      Parity:  state_d = Pass;
      Pass:    if (last_group) state_d = Drain;
      Drain:   state_d = !last_pass ? Parity : padded_q ? Squeeze : Absorb;
      Squeeze: if (squeezes && ends_block) state_d = Settle;
      default: state_d = Idle;
    endcase

    if (start_i) state_d = Clear;
    if (wipe_i.on) state_d = Idle;
    if (start_i || wipe_i.on) padded_d = 1'b0;
  end

  logic [4:0] rate_last_lane;
  assign rate_last_lane = 5'(rate_lanes(hash_e'(hash_i)) - 1);

  always_ff @(posedge clk_i) begin
    state_q  <= state_d;
    padded_q <= padded_d;

    if (absorbs || squeezes || state_q inside {Clear, Parity, Pass}) group_q <= group_q + 1'b1;
    if ((absorbs || squeezes) && last_group) lane_q <= lane_q + 1'b1;
    if (pads) lane_q <= last_lane_q;
    if (pads || state_q == Settle || (state_q == Drain && !last_pass)) group_q <= LastGroup;
    if (state_q == Settle) lane_q <= '0;

    if (state_q == Drain) begin
      pass_q          <= last_pass ? '0 : pass_q + 1'b1;
      pass_inverted_q <= last_pass ? '1 : pass_inverted_q - 1'b1;
      mixes_q         <= !last_pass;
      half_q          <= !half_q;
    end

    if (start_i || wipe_i.on) begin
      group_q         <= '0;
      lane_q          <= '0;
      pass_q          <= '0;
      pass_inverted_q <= '1;
      mixes_q         <= 1'b0;
      shakes_q        <= hash_i inside {Shake128, Shake256};
      last_lane_q     <= rate_last_lane;
    end
    // A new hash clears only the half that has the state. A wipe goes through both.
    if (wipe_i.on) begin
      half_q  <= wipe_i.addr[$bits(group_t)];
      group_q <= wipe_i.addr[$bits(group_t)-1:0];
    end
  end

  keccak_action_e action;
  always_comb begin
    unique case (state_q)
      Idle, Clear: action = KeccakClear;
      Absorb:      action = in_valid_i ? KeccakAdd : KeccakRead;
      Seal:        action = KeccakAdd;
      Pass:        action = last_pass ? KeccakCopy : KeccakScatter;
      default:     action = KeccakRead;
    endcase
  end

  // The padding is public, so it goes to domain 0 alone.
  shared_byte_t added, stored;
  logic [7:0]   padding;
  assign padding = (state_q == Seal ? '0 : shakes_q ? ShakeSuffix : Sha3Suffix) | (ends_block ? LastOne : '0);
  assign added   = in_last_i || state_q == Seal ? {8'h00, padding} : in_shares_i;

  rl_masked_keccak u_state (
      .clk_i,
      .half_i    (half_q),
      .group_i   (group_q),
      .lane_i    (lane_q),
      .action_i  (action),
      .mixes_i   (mixes_q),
      .constant_i(Constants[pass_q][group_q]),
      .shares_i  (added),
      .masks_i,
      .shares_o  (stored)
  );

  always_ff @(posedge clk_i) begin
    if (out_ready_i) out_valid_o <= 1'b0;
    if (squeezes) begin
      out_valid_o  <= 1'b1;
      out_shares_o <= stored;
    end
    if (start_i || wipe_i.on) begin
      out_valid_o  <= 1'b0;
      out_shares_o <= '0;
    end
  end

  logic bad_state;

  rl_state_guard #(.Width(1 + $bits(state_e))) u_guard (
      .clk_i,
      .next_i ({padded_d, state_d}),
      .state_i({padded_q, state_q}),
      .fault_o(bad_state)
  );

  always_ff @(posedge clk_i) fault_o <= bad_state || pass_q != ~pass_inverted_q;

  logic unused_addr;
  assign unused_addr = ^wipe_i.addr;
endmodule
