// A RISC-V system that runs only signed images: PicoRV32, a boot ROM, RAM, and `mldsa-verify` behind Wishbone.
//
// firmware/soc.h has the memory map. An access to nothing reads zero. `ringlet_mldsa_verify` comes from
// `ringlet export mldsa-verify --bus wishbone --cdc`, with a `--key` for each of the ROM's two keys.
//
// The RAM repeats through its region. So a stack at the top of 2 MiB is at the top of a smaller RAM too.
module boot_soc #(
    parameter              RomFile                 = "",  // for $readmemh, in place of `RomContents`
    parameter int unsigned RomBytes                = 32 << 10,
    parameter logic [31:0] RomContents[RomBytes/4] = '{default: '0},
    parameter int unsigned RamBytes                = 2 << 20,  // a power of two, and at most this
    parameter int unsigned FlashBanks              = 1  // of 2 MiB; any others read as erased. Revoking a key needs 3.
) (
    input  logic        clk_i,
    input  logic        core_clk_i,
    input  logic        rst_i,
    input  logic        tamper_i,
    input  logic [31:0] min_version_i,  // from the bitstream, fuses or a monotonic counter

    // The flash is not trusted. One that never waits has a cycle to answer an address, and may ignore `flash_read_o`.
    output logic        flash_read_o,
    output logic [1:0]  flash_bank_o,
    output logic [18:0] flash_addr_o,   // in words
    input  logic        flash_wait_i = 1'b0,
    input  logic [31:0] flash_data_i,

    output logic [7:0]  console_o,      // a character for one cycle, or zero
    input  logic        console_ready_i = 1'b1,
    output logic [7:0]  stage_o,
    output logic        trap_o
);
  localparam int unsigned RomBits = $clog2(RomBytes / 4), StackBits = 10, RamBits = $clog2(RamBytes / 4);  // of words

  if (RamBytes != 4 << RamBits || RamBytes > 2 << 20) begin : gen_bad_ram
    $error("boot_soc: RamBytes must be a power of two, and at most 2 MiB");
  end

  typedef enum logic [3:0] {
    Rom    = 4'h0,
    Stack  = 4'h1,
    Flash  = 4'h2,
    Ram    = 4'h4,
    Core   = 4'h8,
    Feeder = 4'h9,
    System = 4'ha
  } region_e;

  // The words of the region System.
  localparam logic [2:0] MinVersion = 0, Console = 1, Stage = 2, FlashBank = 3, RamSize = 4;

  logic        valid, ready, store;
  logic [31:0] addr, write_data, read_data;
  logic [31:0] next_addr;  // a cycle ahead, so that memories need no wait
  logic [3:0]  strobes, region;
  assign region = addr[31:28];
  assign store  = valid && strobes != '0;

  /* verilator lint_off PINMISSING */
  picorv32 #(.ENABLE_COUNTERS(1'b0), .BARREL_SHIFTER(1'b1)) u_cpu (
      .clk        (clk_i),
      .resetn     (!rst_i),
      .trap       (trap_o),
      .mem_valid  (valid),
      .mem_ready  (ready),
      .mem_la_addr(next_addr),
      .mem_addr   (addr),
      .mem_wdata  (write_data),
      .mem_wstrb  (strobes),
      .mem_rdata  (read_data),
      .irq        (32'b0)
  );
  /* verilator lint_on PINMISSING */

  // The memories. The stack is the ROM's own, where no image can be loaded.
  logic [31:0] rom[2**RomBits];
  logic [31:0] rom_q, stack_data, ram_data, fed_data, unused_data;
  logic [31:2] memory_addr;  // PicoRV32 does not look ahead while it stores
  logic [RamBits-1:0] feeder_addr;
  assign memory_addr = valid ? addr[31:2] : next_addr[31:2];

  if (RomFile != "") begin : gen_rom_file
    initial $readmemh(RomFile, rom);
  end else begin : gen_rom_contents
    initial for (int row = 0; row < RomBytes / 4; row++) rom[row] = RomContents[row];
  end

  always_ff @(posedge clk_i) rom_q <= rom[memory_addr[2+:RomBits]];

  boot_ram #(.AddrBits(StackBits)) u_stack (
      .clk_i,
      .addr_i       (memory_addr[2+:StackBits]),
      .strobes_i    (store && region == Stack ? strobes : '0),
      .write_data_i (write_data),
      .read_data_o  (stack_data),
      .second_addr_i('0),
      .second_data_o(unused_data)
  );

  boot_ram #(.AddrBits(RamBits)) u_ram (
      .clk_i,
      .addr_i       (memory_addr[2+:RamBits]),
      .strobes_i    (store && region == Ram ? strobes : '0),
      .write_data_i (write_data),
      .read_data_o  (ram_data),
      .second_addr_i(feeder_addr),
      .second_data_o(fed_data)
  );

  logic has_bank;
  assign has_bank     = 32'(flash_bank_o) < FlashBanks;
  assign flash_read_o = valid && !store && region == Flash && has_bank;
  assign flash_addr_o = memory_addr[2+:$bits(flash_addr_o)];

  // The core belongs to the feeder while that runs.
  logic        feeding, feeder_writes, to_core, core_ack, core_err, unused_irq;
  logic [5:0]  feeder_offset;
  logic [31:0] core_data, feeder_data;
  assign to_core = valid && region == Core && !feeding;

  boot_feeder #(.AddrBits(RamBits)) u_feeder (
      .clk_i,
      .rst_i,
      .write_i     (store && region == Feeder),
      .register_i  (addr[3:2]),
      .write_data_i(write_data),
      .read_data_o (feeder_data),
      .ram_addr_o  (feeder_addr),
      .wb_cyc_o    (feeding),
      .wb_we_o     (feeder_writes),
      .wb_adr_o    (feeder_offset),
      .wb_dat_i    (core_data),
      .wb_ack_i    (core_ack),
      .wb_err_i    (core_err)
  );

  ringlet_mldsa_verify u_core (
      .clk_i,
      .core_clk_i,
      .rst_i,
      .zeroize_i(tamper_i),
      .irq_o    (unused_irq),
      .wb_cyc_i (feeding || to_core),
      .wb_stb_i (feeding || to_core),
      .wb_we_i  (feeding ? feeder_writes : strobes != '0),
      .wb_adr_i (feeding ? feeder_offset : addr[5:0]),
      .wb_sel_i (feeding ? 4'hf : strobes),
      .wb_dat_i (feeding ? fed_data : write_data),
      .wb_dat_o (core_data),
      .wb_ack_o (core_ack),
      .wb_err_o (core_err)
  );

  logic        to_system, to_console;
  logic [31:0] system_data;
  assign to_system  = store && region == System;
  assign to_console = to_system && addr[4:2] == Console;

  always_comb begin
    // PicoRV32 has no bus error. The driver learns of one from the adapter's REFUSED flag.
    if (to_core) ready = core_ack || core_err;
    else if (flash_read_o) ready = !flash_wait_i;
    else ready = !to_console || console_ready_i;
  end

  always_comb begin
    case (addr[4:2])
      MinVersion: system_data = min_version_i;
      FlashBank:  system_data = 32'(flash_bank_o);
      RamSize:    system_data = RamBytes;
      default:    system_data = '0;
    endcase
    case (region)
      Rom:     read_data = rom_q;
      Stack:   read_data = stack_data;
      Flash:   read_data = has_bank ? flash_data_i : '1;
      Ram:     read_data = ram_data;
      Core:    read_data = to_core ? core_data : '0;
      Feeder:  read_data = feeder_data;
      System:  read_data = system_data;
      default: read_data = '0;
    endcase
  end

  always_ff @(posedge clk_i) begin
    console_o <= to_console && console_ready_i ? write_data[7:0] : '0;
    if (to_system && addr[4:2] == Stage) stage_o <= write_data[7:0];
    if (to_system && addr[4:2] == FlashBank) flash_bank_o <= write_data[1:0];
    if (rst_i) begin
      console_o    <= '0;
      stage_o      <= '0;
      flash_bank_o <= '0;
    end
  end
endmodule
