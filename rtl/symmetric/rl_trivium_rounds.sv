// `Width` rounds of Trivium at once, without its registers: what enters each of the three, and the keystream.
//
// The newest bit of each register is highest, so s(k) of the specification is `state[Bits - k]`. The bits above it are
// what s(k) will be in the following rounds, since no tap is within 64 places of a register's input.
module rl_trivium_rounds #(
    parameter int unsigned Width = 32
) (
    input  logic [92:0]      a_i,
    input  logic [83:0]      b_i,
    input  logic [110:0]     c_i,
    output logic [Width-1:0] into_a_o,
    output logic [Width-1:0] into_b_o,
    output logic [Width-1:0] into_c_o,
    output logic [Width-1:0] stream_o
);
  localparam int unsigned Bits = 288;

  logic [Bits-1:0] state;
  logic            unused_between_taps;
  assign state               = {a_i, b_i, c_i};
  assign unused_between_taps = ^state;

  logic [Width-1:0] t1, t2, t3;
  assign t1       = state[Bits-66+:Width] ^ state[Bits-93+:Width];
  assign t2       = state[Bits-162+:Width] ^ state[Bits-177+:Width];
  assign t3       = state[Bits-243+:Width] ^ state[Bits-288+:Width];
  assign stream_o = t1 ^ t2 ^ t3;
  assign into_a_o = t3 ^ (state[Bits-286+:Width] & state[Bits-287+:Width]) ^ state[Bits-69+:Width];
  assign into_b_o = t1 ^ (state[Bits-91+:Width] & state[Bits-92+:Width]) ^ state[Bits-171+:Width];
  assign into_c_o = t2 ^ (state[Bits-175+:Width] & state[Bits-176+:Width]) ^ state[Bits-264+:Width];
endmodule
