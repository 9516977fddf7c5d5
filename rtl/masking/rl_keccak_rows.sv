// One domain's share of Keccak's state. This module keeps synthesis from mixing its logic with the other domain's.
(* keep_hierarchy = "yes" *)
module rl_keccak_rows
  import rl_masking_pkg::*;
(
    input  logic          clk_i,
    input  logic          half_i,
    input  group_t        group_i,
    input  logic [4:0]    lane_i,
    output slices_t       slices_o,  // of that half and group, in the same cycle
    output logic [7:0]    byte_o,    // that lane of them

    input  keccak_write_t write_i,
    input  slices_t       slices_i,
    input  logic [7:0]    byte_i
);
  rl_keccak_store #(.Width(8)) u_store (
      .clk_i,
      .read_half_i   (half_i),
      .read_group_i  (group_i),
      .slices_o,
      .write_lanes_i (write_i.lanes),
      .write_half_i  (write_i.half),
      .write_groups_i(write_i.groups),
      .scatter_i     (write_i.scatters),
      .slices_i,
      .word_i        (byte_i)
  );

  assign byte_o = slices_o[lane_i];
endmodule
