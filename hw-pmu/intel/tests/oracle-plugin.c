/*
 * A TCG plugin that logs every instruction that each CPU completes while Linux
 * has Processor Trace on. It shares nothing with the trace model, and sees the
 * guest only through the plugin API. Its one argument is dir=FOLDER.
 *
 * The manual has PT leave out INT n, INT1, INT3 and the WRMSR that stops it,
 * and so does the log.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib.h>
#include <qemu-plugin.h>
#include <stdio.h>
#include <string.h>

#include "hw-pmu/intel/tests/oracle-log.h"

#define MAX_CPUS 16
#define MAX_LOGGED 100000000 /* a runaway guest must not fill the disk */
#define IA32_RTIT_CTL 0x570

/* Linux's Documentation/arch/x86/x86_64/mm.rst: the start of cpu_entry_area. */
#define IDT 0xfffffe0000000000
#define GATE_SIZE 16

enum {
    RIP,
    RSP,
    RAX,
    RCX,
    REGISTERS
};

typedef struct Cpu {
    struct qemu_plugin_register *registers[REGISTERS];
    GByteArray *buffer;
    GHashTable *handlers; /* the addresses in the IDT */
    FILE *log;
    uint64_t logged;
    uint64_t block; /* the address at which the running block is mapped now */
    Retired last;   /* started, and perhaps not completed; address 0 if none */
} Cpu;

QEMU_PLUGIN_EXPORT int qemu_plugin_version = QEMU_PLUGIN_VERSION;

static Cpu cpus[MAX_CPUS];
static char *folder;
static qemu_plugin_u64 is_logging;
static GMutex code_lock;
static FILE *code_log;
static uint32_t codes;

static uint64_t take_buffer(Cpu *cpu)
{
    uint64_t value = 0;

    memcpy(&value, cpu->buffer->data, MIN(cpu->buffer->len, sizeof(value)));
    g_byte_array_set_size(cpu->buffer, 0);
    return GUINT64_FROM_LE(value);
}

static uint64_t read_register(Cpu *cpu, int which)
{
    qemu_plugin_read_register(cpu->registers[which], cpu->buffer);
    return take_buffer(cpu);
}

static uint64_t read_word(Cpu *cpu, uint64_t address)
{
    g_assert_true(qemu_plugin_read_memory_vaddr(address, cpu->buffer, 8));
    return take_buffer(cpu);
}

static bool is_handler(const Cpu *cpu, uint64_t address)
{
    return g_hash_table_contains(cpu->handlers, GSIZE_TO_POINTER(address));
}

/*
 * The instruction that a handler returns to has not completed. A frame is five
 * words, after any error code, below a multiple of 16. An NMI can add another
 * before the first handler has begun.
 */
static void enter_block(unsigned index, G_GNUC_UNUSED void *unused)
{
    Cpu *cpu = &cpus[index];
    uint64_t rip = cpu->block = read_register(cpu, RIP), rsp;

    if (!is_handler(cpu, rip)) {
        return;
    }
    for (rsp = read_register(cpu, RSP); is_handler(cpu, rip);
         rsp = read_word(cpu, (rsp | 8) + 3 * 8)) {
        rip = read_word(cpu, rsp | 8);
    }
    if (cpu->last.address == rip) {
        cpu->last.address = 0;
    }
}

static void retire_last(unsigned index, G_GNUC_UNUSED void *unused)
{
    Cpu *cpu = &cpus[index];

    if (cpu->last.address) {
        g_assert_cmpuint(cpu->logged++, <, MAX_LOGGED);
        fwrite_unlocked(&cpu->last, sizeof(cpu->last), 1, cpu->log);
    }
    cpu->last.address = 0;
}

/* @data has the instruction's offset in its block above the number of its code.
 */
static void start_insn(unsigned index, void *data)
{
    Cpu *cpu = &cpus[index];
    Retired insn = {cpu->block + ((uintptr_t)data >> 32), (uintptr_t)data};

    /* The same address twice is a REP prefix, or QEMU's retry. */
    if (insn.address != cpu->last.address) {
        retire_last(index, NULL);
    }
    cpu->last = insn;
}

static FILE *create(const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    FILE *file = fopen(path, "we");

    g_assert_nonnull(file);
    return file;
}

static void start_logging(unsigned index)
{
    g_autofree char *name = g_strdup_printf("cpu%u.log", index);
    Cpu *cpu = &cpus[index];

    cpu->log = create(name);
    cpu->handlers = g_hash_table_new(NULL, NULL);
    for (uint64_t gate = IDT; gate < IDT + 256 * GATE_SIZE; gate += GATE_SIZE) {
        uint64_t low = read_word(cpu, gate), high = read_word(cpu, gate + 8);

        g_hash_table_add(
            cpu->handlers,
            GSIZE_TO_POINTER(high << 32 | low >> 48 << 16 | (uint16_t)low));
    }
}

static void find_registers(unsigned index)
{
    static const char *const names[REGISTERS] = {"rip", "rsp", "rax", "rcx"};
    g_autoptr(GArray) all = qemu_plugin_get_registers();

    g_assert_cmpuint(index, <, MAX_CPUS);
    cpus[index].buffer = g_byte_array_new();
    for (unsigned i = 0; i < all->len; i++) {
        qemu_plugin_reg_descriptor *reg =
            &g_array_index(all, qemu_plugin_reg_descriptor, i);

        for (int which = 0; which < REGISTERS; which++) {
            if (g_str_equal(reg->name, names[which])) {
                cpus[index].registers[which] = reg->handle;
            }
        }
    }
}

static void write_msr(unsigned index, G_GNUC_UNUSED void *unused)
{
    Cpu *cpu = &cpus[index];
    bool enables;

    if (!cpu->buffer) {
        find_registers(index);
    }
    enables = read_register(cpu, RAX) & 1;
    if ((uint32_t)read_register(cpu, RCX) != IA32_RTIT_CTL) {
        return;
    }
    if (!cpu->log) {
        start_logging(index);
    }
    if (!enables) {
        cpu->last.address = 0;
    }
    qemu_plugin_u64_set(is_logging, index, enables);
}

static uint32_t log_code(const Code *code)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&code_lock);

    (void)locker;
    fwrite_unlocked(code, sizeof(*code), 1, code_log);
    return codes++;
}

static bool is_wrmsr(const Code *code)
{
    const uint8_t *opcode = code->bytes + (code->bytes[0] == 0x3e);

    return opcode[0] == 0x0f && opcode[1] == 0x30;
}

static void translate(G_GNUC_UNUSED qemu_plugin_id_t id,
                      struct qemu_plugin_tb *tb)
{
    qemu_plugin_register_vcpu_tb_exec_cond_cb(
        tb, enter_block, QEMU_PLUGIN_CB_R_REGS, QEMU_PLUGIN_COND_NE, is_logging,
        0, NULL);
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(tb); i++) {
        struct qemu_plugin_insn *insn = qemu_plugin_tb_get_insn(tb, i);
        uint64_t offset =
            qemu_plugin_insn_vaddr(insn) - qemu_plugin_tb_vaddr(tb);
        Code code = {0};
        bool is_int;

        code.size = qemu_plugin_insn_data(insn, code.bytes, sizeof(code.bytes));
        is_int = code.bytes[0] == 0xcc || code.bytes[0] == 0xcd ||
                 code.bytes[0] == 0xf1;
        qemu_plugin_register_vcpu_insn_exec_cond_cb(
            insn, is_int ? retire_last : start_insn, QEMU_PLUGIN_CB_NO_REGS,
            QEMU_PLUGIN_COND_NE, is_logging, 0,
            GSIZE_TO_POINTER(offset << 32 | log_code(&code)));
        if (is_wrmsr(&code)) {
            qemu_plugin_register_vcpu_insn_exec_cb(insn, write_msr,
                                                   QEMU_PLUGIN_CB_R_REGS, NULL);
        }
    }
}

/* The C library flushes the logs when QEMU exits. */
QEMU_PLUGIN_EXPORT int
qemu_plugin_install(qemu_plugin_id_t id, G_GNUC_UNUSED const qemu_info_t *info,
                    int argc, char **argv)
{
    if (argc != 1 || !g_str_has_prefix(argv[0], "dir=")) {
        return -1;
    }
    folder = g_strdup(argv[0] + strlen("dir="));
    code_log = create("code.log");
    is_logging = qemu_plugin_scoreboard_u64(
        qemu_plugin_scoreboard_new(sizeof(uint64_t)));
    qemu_plugin_register_vcpu_tb_trans_cb(id, translate);
    return 0;
}
