// The hash unit of the masked core. One masked sponge does all the hashing, of public bytes and of secrets alike.
//
//          shares that are fed --.
//                                v
//   pieces --> serialiser --> masked sponge --+--> shares, for the share movers or the noise
//               |     ^                       '--> release register --+--> words of a digest, for the mover
//               |     '-----------------------------------------------'
//               '--> the public source
//
// While `feeds_i`, the mover's pieces only count the bytes, and the shares that are fed take their place.
//
// A byte is released only if the mover has asked for its word, or if it is SHAKE128's and is being sampled: that is the
// matrix. Nothing is fetched ahead, since a digest may go on with a secret.
module rl_pqc_masked_hash
  import rl_common_pkg::*;
  import rl_masking_pkg::*;
  import rl_pqc_pkg::*;
(
    input  logic         clk_i,
    input  wipe_t        wipe_i,
    input  slices_t      masks_i,
    output logic         fault_o,

    // The public side, as in `rl_pqc_folded_hash`.
    input  piece_t       piece_i,
    input  logic         piece_valid_i,
    output logic         piece_ready_o,
    output logic         empty_o,  // every piece has gone into the sponge or to the source
    output logic [31:0]  digest_o,
    output logic         digest_valid_o,
    input  logic         digest_ready_i,
    output logic [7:0]   queue_data_o,
    output logic         queue_valid_o,
    input  logic         queue_ready_i,
    input  logic         enough_i,

    // The secret side.
    input  logic         feeds_i,  // may rise only while `empty_o`
    input  shared_byte_t fed_shares_i,
    input  logic         fed_valid_i,
    output logic         fed_ready_o,
    output shared_byte_t shares_o,
    output logic         shares_valid_o,
    input  logic         shares_ready_i,
    output logic         sampling_o  // those shares are for the noise
);
  logic [7:0] public_byte, released;
  logic [1:0] kind;
  logic       start, ends_input, for_sponge, has_byte, sponge_ready, source_has_room, released_valid_q;
  assign has_byte    = !feeds_i || fed_valid_i;
  assign fed_ready_o = feeds_i && for_sponge && sponge_ready;

  rl_pqc_serialiser u_serialiser (
      .clk_i,
      .clear_i          (wipe_i.on),
      .piece_i,
      .piece_valid_i,
      .piece_ready_o,
      .empty_o,
      .byte_o           (public_byte),
      .start_o          (start),
      .kind_o           (kind),
      .ends_input_o     (ends_input),
      .sponge_valid_o   (for_sponge),
      .sponge_ready_i   (sponge_ready && has_byte),
      .sampling_o,
      .sampled_i        (released),
      .sampled_valid_i  (released_valid_q),
      .source_has_room_o(source_has_room),
      .queue_data_o,
      .queue_valid_o,
      .queue_ready_i,
      .enough_i
  );

  logic open_q;  // the sponge's output is public
  logic holds, releases, sponge_fault;

  rl_masked_sponge u_sponge (
      .clk_i,
      .wipe_i,
      .start_i     (start),
      .hash_i      (kind),
      .in_shares_i (feeds_i ? fed_shares_i : {8'h00, public_byte}),
      .in_last_i   (ends_input),
      .in_valid_i  (for_sponge && has_byte),
      .in_ready_o  (sponge_ready),
      .out_shares_o(shares_o),
      .out_valid_o (shares_valid_o),
      .out_ready_i (open_q ? !holds : shares_ready_i),
      .masks_i,
      .fault_o     (sponge_fault)
  );

  // No byte is both public and secret.
  assign fault_o = sponge_fault || (open_q && shares_ready_i);

  shared_byte_t released_shares;
  assign holds    = released_valid_q && sampling_o && !source_has_room;
  assign releases = open_q && shares_valid_o;
  assign released = released_shares[0] ^ released_shares[1];

  rl_release_register #(.Width(8)) u_release (
      .clk_i,
      .hold_i  (holds),
      .enable_i({8{releases}}),
      .shares_i(shares_o),
      .shares_o(released_shares)
  );

  // A digest's words are released one at a time, once no input is on its way.
  typedef enum logic [1:0] {
    Unasked,
    Releasing,  // four bytes
    Gathering,  // the last of them
    Offering
  } state_e;

  state_e     state_q;
  logic [1:0] count_q;
  logic       is_digest_q, is_matrix_q, asks, releases_last;
  assign asks           = state_q == Unasked && digest_ready_i && is_digest_q;
  assign releases_last  = releases && &count_q;
  assign digest_valid_o = state_q == Offering;

  always_ff @(posedge clk_i) begin
    is_digest_q <= !piece_valid_i && empty_o && !sampling_o;
    open_q      <= asks || (state_q == Releasing && !releases_last) || (sampling_o && is_matrix_q);
    if (start || wipe_i.on) is_matrix_q <= kind == rl_keccak_pkg::Shake128;

    unique case (state_q)
      Unasked:   if (asks) state_q <= Releasing;
      Releasing: if (releases_last) state_q <= Gathering;
      Gathering: state_q <= Offering;
      default:   if (digest_ready_i) state_q <= Unasked;
    endcase
    count_q          <= state_q == Releasing ? count_q + 2'(releases) : '0;
    released_valid_q <= holds || releases;
    if (released_valid_q) digest_o <= {released, digest_o[31:8]};

    if (wipe_i.on) begin
      state_q          <= Unasked;
      open_q           <= 1'b0;
      released_valid_q <= 1'b0;
      digest_o         <= '0;
    end
  end
endmodule
