// Cuts the mover's pieces into single bytes for a sponge and a source, and starts each hash when the sponge is free.
//
//   pieces --> piece_q --> bytes_q --+--> sponge --> sampled
//                                    |                  v
//                                    '-------------> register --> source
//
// Bytes go one at a time, so a ragged message needs no joiner. A piece's bytes must be its lowest, and one that is
// `last` has at most three. The source keeps up with such a sponge, so a register takes the place of a queue.
module rl_pqc_serialiser
  import rl_pqc_pkg::*;
(
    input  logic       clk_i,
    input  logic       clear_i,
    input  piece_t     piece_i,
    input  logic       piece_valid_i,
    output logic       piece_ready_o,
    output logic       empty_o,  // every piece that was taken has gone

    output logic [7:0] byte_o,
    output logic       start_o,
    output logic [1:0] kind_o,        // a `hash_e`
    output logic       ends_input_o,  // this step has no byte, and ends the hash's input
    output logic       sponge_valid_o,
    input  logic       sponge_ready_i,

    output logic       sampling_o,  // the sponge's output goes to the source, in place of any bytes from here
    input  logic [7:0] sampled_i,
    input  logic       sampled_valid_i,
    output logic       source_has_room_o,

    output logic [7:0] queue_data_o,
    output logic       queue_valid_o,
    input  logic       queue_ready_i,
    input  logic       enough_i
);
  // A piece is taken only into an empty register, which keeps the sponge's handshake apart from the mover's.
  piece_t piece_q;
  logic   bytes_free, leaves;
  assign leaves = !piece_ready_o && bytes_free;

  always_ff @(posedge clk_i) begin
    if (piece_ready_o) piece_q <= piece_i;
    piece_ready_o <= piece_ready_o ? !piece_valid_i : leaves;
    if (clear_i) begin
      piece_q       <= '0;
      piece_ready_o <= 1'b1;
    end
  end

  // Each byte takes a step, once the sponge and the source, if it is for them, can both take it. After the last piece's
  // bytes comes one more step, which ends the hash's input.
  logic [3:0][7:0] bytes_q;
  logic [3:0]      steps_q;  // a one for each step that is left, from the lowest up
  logic [1:0]      index_q;
  logic            to_hash_q, to_source_q, last_q, sponge_takes, source_takes;

  assign sponge_takes   = !to_hash_q || sponge_ready_i;
  assign source_takes   = !to_source_q || (source_has_room_o && !sampling_o);
  assign bytes_free     = !steps_q[0] || (sponge_takes && source_takes && !steps_q[1]);
  assign empty_o        = piece_ready_o && !steps_q[0];
  assign byte_o         = bytes_q[index_q];
  assign ends_input_o   = last_q && !steps_q[1];
  assign sponge_valid_o = steps_q[0] && to_hash_q && source_takes;

  always_ff @(posedge clk_i) begin
    if (bytes_free) begin
      bytes_q     <= piece_q.data;
      steps_q     <= piece_ready_o ? '0 : piece_q.last ? {piece_q.keep[2:0], 1'b1} : piece_q.keep;
      index_q     <= '0;
      to_hash_q   <= piece_q.to_hash;
      to_source_q <= piece_q.to_source;
      last_q      <= piece_q.last;
    end else if (sponge_takes && source_takes) begin
      steps_q <= steps_q >> 1;
      index_q <= index_q + 1'b1;
    end
    if (clear_i) steps_q <= '0;  // the other registers then take the cleared piece
  end

  rl_stream_reg #(.Width(8)) u_to_source (
      .clk_i,
      .clear_i    (clear_i || enough_i),
      .in_data_i  (sampling_o ? sampled_i : byte_o),
      .in_valid_i (sampling_o ? sampled_valid_i : steps_q[0] && to_source_q && sponge_takes),
      .in_ready_o (source_has_room_o),
      .out_data_o (queue_data_o),
      .out_valid_o(queue_valid_o),
      .out_ready_i(queue_ready_i)
  );

  // A hash is due once its first piece has come, and starts once the sponge is no longer sampling.
  logic start_due_q, may_start;
  assign may_start = !sampling_o || enough_i;

  always_ff @(posedge clk_i) begin
    start_o <= start_due_q && may_start;
    if (may_start) start_due_q <= 1'b0;
    if (leaves && piece_q.starts) begin
      start_due_q <= 1'b1;
      kind_o      <= piece_q.hash.kind;
    end

    if (leaves && piece_q.last && piece_q.samples) sampling_o <= 1'b1;
    if (enough_i) sampling_o <= 1'b0;

    if (clear_i) begin
      start_due_q <= 1'b0;
      kind_o      <= '0;
      sampling_o  <= 1'b0;
    end
  end

  logic unused_brief;  // only the wide sponge has a short way to absorb a seed
  assign unused_brief = piece_q.hash.brief;

`ifndef SYNTHESIS
  rl_assert #(.Otherwise("the source had enough of a hash that it was not sampling")) u_stops_sampling (
      .clk_i, .reset_i(clear_i), .holds_i(!enough_i || sampling_o)
  );
  rl_assert #(.Otherwise("the piece that ends a hash's input has four bytes")) u_short_ending (
      .clk_i, .reset_i(clear_i), .holds_i(!(leaves && piece_q.last && piece_q.keep[3]))
  );
`endif
endmodule
