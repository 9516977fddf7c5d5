// The hash unit of the small cores. It does the work of `rl_pqc_hash`, behind the same ports, on a sponge that takes
// and gives one byte a cycle. The source is given single bytes too.
//
//   pieces --> serialiser <--> sponge --> gathered_q --> digest, back to the mover
//                  '--> source
module rl_pqc_folded_hash
  import rl_common_pkg::*;
  import rl_pqc_pkg::*;
(
    input  logic        clk_i,
    input  wipe_t       wipe_i,
    input  piece_t      piece_i,
    input  logic        piece_valid_i,
    output logic        piece_ready_o,
    output logic [31:0] digest_o,
    output logic        digest_valid_o,
    input  logic        digest_ready_i,
    output logic [7:0]  queue_data_o,
    output logic        queue_valid_o,
    input  logic        queue_ready_i,
    input  logic        enough_i
);
  logic [7:0] next_byte, squeezed;
  logic [1:0] kind;
  logic       empty, start, ends_input, for_sponge, sponge_ready, squeezed_valid, source_has_room, sampling, gathers;

  rl_pqc_serialiser u_serialiser (
      .clk_i,
      .clear_i          (wipe_i.on),
      .piece_i,
      .piece_valid_i,
      .piece_ready_o,
      .empty_o          (empty),
      .byte_o           (next_byte),
      .start_o          (start),
      .kind_o           (kind),
      .ends_input_o     (ends_input),
      .sponge_valid_o   (for_sponge),
      .sponge_ready_i   (sponge_ready),
      .sampling_o       (sampling),
      .sampled_i        (squeezed),
      .sampled_valid_i  (squeezed_valid),
      .source_has_room_o(source_has_room),
      .queue_data_o,
      .queue_valid_o,
      .queue_ready_i,
      .enough_i
  );

  rl_sponge #(.Width(8), .Folded(1)) u_sponge (
      .clk_i,
      .wipe_i,
      .start_i    (start),
      .hash_i     (kind),
      .in_data_i  (next_byte),
      .in_keep_i  (!ends_input),
      .in_last_i  (ends_input),
      .in_valid_i (for_sponge),
      .in_ready_o (sponge_ready),
      .out_data_o (squeezed),
      .out_valid_o(squeezed_valid),
      .out_ready_i(sampling ? source_has_room : gathers)
  );

  // The sponge's output is also gathered into words. They are a digest only when no input is on its way. Until then
  // they belong to an earlier hash.
  logic [31:0] gathered_q;
  logic [1:0]  count_q;
  logic        whole_q, is_digest_q;

  assign gathers        = !whole_q || (is_digest_q && digest_ready_i);
  assign digest_o       = gathered_q;
  assign digest_valid_o = is_digest_q && whole_q;

  always_ff @(posedge clk_i) begin
    is_digest_q <= !piece_valid_i && empty && !sampling;
    if (gathers) whole_q <= squeezed_valid && &count_q;
    if (gathers && squeezed_valid) begin
      gathered_q <= {squeezed, gathered_q[31:8]};
      count_q    <= count_q + 1'b1;
    end
    if (start || wipe_i.on) begin
      gathered_q <= '0;
      count_q    <= '0;
      whole_q    <= 1'b0;
    end
  end
endmodule
