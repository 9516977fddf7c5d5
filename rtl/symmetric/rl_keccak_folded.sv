// Keccak's state in LUT RAM, worked on in groups of `Width` slices. `rl_sponge` gives the contract.
//
//   one half of the RAM --> chi, iota --> slices_q --> theta --> rho, pi --> the other half
//
// A pass takes every group through this, so it ends one round and begins the next. A permutation is 25 passes, of which
// the first leaves out chi and iota, and the last the rest. Theta's first slice needs the parities of the last slice,
// so a pass reads the last group first as well. With a cycle for the last write to land, a pass takes 64 / Width + 2
// cycles.
module rl_keccak_folded
  import rl_common_pkg::*;
  import rl_keccak_pkg::*;
#(
    parameter int unsigned Width = 8
) (
    input  logic             clk_i,
    input  wipe_t            wipe_i,
    input  logic             clear_i,
    input  logic             step_i,
    input  logic [Width-1:0] word_i,
    output logic [Width-1:0] word_o,
    input  logic             permute_i,
    output logic             ready_o
);
  localparam int unsigned Groups = 64 / Width;
  localparam int unsigned GroupBits = index_bits(Groups);
  localparam int unsigned PassBits = $clog2(Rounds + 1);

  // Iota's constant for every value of `pass_q`. Pass 0 has none.
  localparam logic [2**PassBits-1:0][63:0] Constants = (64 << PassBits)'({round_constants(), 64'b0});

  typedef logic [GroupBits-1:0] group_t;
  localparam group_t LastGroup = group_t'(Groups - 1);

  typedef enum logic [2:0] {
    Port,    // ready: a step adds a word to group `group_q` of lane `lane_q`
    Clear,   // writes zeros to each group
    Parity,  // reads the last group, for its parities alone
    Pass,    // reads each group
    Drain    // the last group is written
  } state_e;

  state_e              state_q;
  group_t              group_q;
  logic [4:0]          lane_q;
  logic [PassBits-1:0] pass_q;
  logic                half_q;  // the half of the RAM that has the state
  logic                chi_q;   // this pass is not the first

  logic last_group, last_pass;
  assign last_group = group_q == LastGroup;
  assign last_pass  = 32'(pass_q) == Rounds;
  assign ready_o    = state_q == Port;

  always_ff @(posedge clk_i) begin
    if (state_q != Port || step_i) group_q <= last_group ? '0 : group_q + 1'b1;
    unique case (state_q)
      Port: begin
        if (step_i && last_group) lane_q <= lane_q + 1'b1;
        if (permute_i) begin
          state_q <= Parity;
          group_q <= LastGroup;
          lane_q  <= '0;
        end
      end
      Parity: state_q <= Pass;
      Pass:   if (last_group) state_q <= Drain;
      Drain: begin
        state_q <= last_pass ? Port : Parity;
        group_q <= last_pass ? '0 : LastGroup;
        pass_q  <= last_pass ? '0 : pass_q + 1'b1;
        chi_q   <= !last_pass;
        half_q  <= !half_q;
      end
      default: if (last_group) state_q <= Port;  // Clear
    endcase

    if (clear_i || wipe_i.on) begin
      state_q <= Clear;
      group_q <= '0;
      lane_q  <= '0;
      pass_q  <= '0;
      chi_q   <= 1'b0;
    end
    // A new hash clears only the half that has the state. A wipe goes through both.
    if (wipe_i.on) begin
      half_q  <= wipe_i.addr[GroupBits];
      group_q <= wipe_i.addr[GroupBits-1:0];
    end
  end

  // The first stage reads a group of every lane. Outside a permutation, chi and iota leave it as it is.
  logic [24:0][Width-1:0] stored, chi;
  logic [63:0]            constant;
  assign constant = Constants[pass_q];
  assign word_o   = stored[lane_q];

  rl_keccak_chi #(.Slices(Width)) u_chi (
      .enable_i  (chi_q),
      .constant_i(constant[Width*(32'(group_q)%Groups)+:Width]),
      .lanes_i   (stored),
      .lanes_o   (chi)
  );

  // The second stage writes it: scattered by theta, rho and pi, or else to the same group and lanes, plus `word_q`.
  logic [24:0][Width-1:0] slices_q;
  logic [Width-1:0]       word_q;
  logic [24:0]            write_q;  // for each lane
  logic                   scatter, scatter_q, write_half_q;
  group_t [Groups-1:0]    write_group_q;  // for each whole number of groups that rho moves a bit by

  assign scatter = state_q == Pass && !last_pass;

  always_ff @(posedge clk_i) begin
    slices_q     <= state_q == Clear ? '0 : chi;
    word_q       <= state_q == Port ? word_i : '0;
    scatter_q    <= scatter;
    write_half_q <= half_q ^ (state_q == Pass);
    write_q      <= state_q == Port ? 25'(step_i) << lane_q : {25{state_q == Clear || state_q == Pass}};
    for (int moved = 0; moved < Groups; moved++) write_group_q[moved] <= group_q + (scatter ? group_t'(moved) : '0);
  end

  rl_keccak_store #(.Width(Width)) u_store (
      .clk_i,
      .read_half_i   (half_q),
      .read_group_i  (group_q),
      .slices_o      (stored),
      .write_lanes_i (write_q),
      .write_half_i  (write_half_q),
      .write_groups_i(write_group_q),
      .scatter_i     (scatter_q),
      .slices_i      (slices_q),
      .word_i        (word_q)
  );

  logic unused_addr;
  assign unused_addr = ^wipe_i.addr;

`ifndef SYNTHESIS
  rl_assert #(.Otherwise("the state was stepped or permuted before it was ready")) u_waits (
      .clk_i, .reset_i(wipe_i.on), .holds_i(ready_o || !(step_i || permute_i))
  );
  rl_assert #(.Otherwise("a permutation was started in the same cycle as a step")) u_written (
      .clk_i, .reset_i(wipe_i.on), .holds_i(!(ready_o && step_i && permute_i))
  );
`endif
endmodule
