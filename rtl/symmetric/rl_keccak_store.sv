// Keccak's state in LUT RAM, as two halves with a row for each group of `Width` slices, and the linear steps that lead
// into it. Rho and pi cost no logic: they are where the bits are written.
//
//   slices_i --+--> theta --> rho, pi --+--> rows --> slices_o
//              '--> + word_i -----------'
//
// Theta's first slice needs the parities of the slice before it, so a group that is scattered must come straight after
// the group below it.
module rl_keccak_store
  import rl_common_pkg::*;
  import rl_keccak_pkg::*;
#(
    parameter  int unsigned Width     = 8,
    localparam int unsigned Groups    = 64 / Width,
    localparam int unsigned GroupBits = index_bits(Groups)
) (
    input  logic                             clk_i,
    input  logic                             read_half_i,
    input  logic [GroupBits-1:0]             read_group_i,
    output logic [24:0][Width-1:0]           slices_o,        // in the same cycle

    input  logic [24:0]                      write_lanes_i,   // a bit for each lane that is written
    input  logic                             write_half_i,
    input  logic [Groups-1:0][GroupBits-1:0] write_groups_i,  // for each whole number of groups that rho moves a bit by
    input  logic                             scatter_i,       // through theta, rho and pi
    input  logic [24:0][Width-1:0]           slices_i,
    input  logic [Width-1:0]                 word_i
);
  logic [24:0][Width-1:0] theta;
  logic [4:0]             top, below_q;

  rl_keccak_theta #(.Slices(Width)) u_theta (.lanes_i(slices_i), .below_i(below_q), .top_o(top), .lanes_o(theta));

  always_ff @(posedge clk_i) below_q <= top;

  // Rho carries some bits over the end of their group. They go to the next row, so they have a RAM of their own.
  for (genvar from = 0; from < 25; from++) begin : gen_lanes
    localparam int unsigned To = pi(from);
    localparam int unsigned Carried = rho(from) % Width;
    logic [Width-1:0] data;
    assign data = scatter_i ? Width'({2{theta[from]}} >> (Width - Carried)) : slices_i[To] ^ word_i;

    for (genvar part = 0; part < (Carried == 0 ? 1 : 2); part++) begin : gen_parts
      localparam int unsigned Low = part == 0 ? Carried : 0;
      localparam int unsigned Bits = part == 0 ? Width - Carried : Carried;
      localparam int unsigned Moved = (rho(from) / Width + part) % Groups;

      rl_lut_ram #(.Width(Bits), .Depth(2 << GroupBits)) u_rows (
          .clk_i,
          .write_i     (write_lanes_i[To]),
          .write_addr_i({write_half_i, write_groups_i[Moved]}),
          .write_data_i(data[Low+:Bits]),
          .read_addr_i ({read_half_i, read_group_i}),
          .read_data_o (slices_o[To][Low+:Bits])
      );
    end
  end
endmodule
