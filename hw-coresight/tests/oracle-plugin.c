/*
 * A TCG plugin that logs every instruction that each CPU retires. It shares
 * nothing with the trace model, and sees the guest only through the plugin
 * API. Its one argument is dir=FOLDER.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib.h>
#include <qemu-plugin.h>
#include <stdio.h>
#include <string.h>

#include "guest-tests/arm/markers.h"
#include "hw-coresight/tests/oracle-log.h"

#define MAX_CPUS 16
#define MAX_LOGGED 100000000 /* a runaway guest must not fill the disk */
#define VECTOR_SIZE 0x80
#define VECTOR_TABLE_SIZE 0x800
#define BRK 0xd4200000
#define BRK_MASK 0xffe0001f

enum {
    PC,
    CPSR,
    VBAR_EL1,
    VBAR_EL2,
    ELR_EL1,
    ELR_EL2,
    REGISTERS
};

typedef struct Cpu {
    struct qemu_plugin_register *registers[REGISTERS];
    GByteArray *buffer;
    FILE *log;
    uint64_t logged;
    uint64_t block; /* the address at which the running block is mapped now */
    Retired last;   /* started, and perhaps not retired; address 0 if none */
} Cpu;

QEMU_PLUGIN_EXPORT int qemu_plugin_version = QEMU_PLUGIN_VERSION;

static Cpu cpus[MAX_CPUS];
static char *folder;
static qemu_plugin_u64 is_logging;

static uint64_t read_register(Cpu *cpu, int which)
{
    uint64_t value = 0;

    g_byte_array_set_size(cpu->buffer, 0);
    qemu_plugin_read_register(cpu->registers[which], cpu->buffer);
    memcpy(&value, cpu->buffer->data, MIN(cpu->buffer->len, sizeof(value)));
    return GUINT64_FROM_LE(value);
}

static void retire_last(Cpu *cpu)
{
    if (cpu->last.address) {
        g_assert_cmpuint(cpu->logged++, <, MAX_LOGGED);
        fwrite(&cpu->last, sizeof(cpu->last), 1, cpu->log);
    }
    cpu->last.address = 0;
}

/* The instruction that an exception returns to did not retire. */
static void log_exception(Cpu *cpu, uint64_t return_address)
{
    Retired exception = {return_address, OTHER_EXCEPTION};

    if (cpu->last.address == return_address) {
        exception.opcode = (cpu->last.opcode & BRK_MASK) == BRK
                               ? EXCEPTION_BY_BRK
                               : OTHER_EXCEPTION;
        cpu->last.address = 0;
    }
    retire_last(cpu);
    fwrite(&exception, sizeof(exception), 1, cpu->log);
}

static void enter_block(unsigned index, G_GNUC_UNUSED void *unused)
{
    Cpu *cpu = &cpus[index];
    int el;

    cpu->block = read_register(cpu, PC);
    if (cpu->block % VECTOR_SIZE) {
        return;
    }
    el = (int)(read_register(cpu, CPSR) >> 2 & 3);
    if (el > 0 &&
        cpu->block - read_register(cpu, VBAR_EL1 + el - 1) <
            VECTOR_TABLE_SIZE &&
        cpu->last.address != cpu->block) {
        log_exception(cpu, read_register(cpu, ELR_EL1 + el - 1));
    }
}

/* @data has the instruction's offset in its block above its opcode. */
static void start_insn(unsigned index, void *data)
{
    Cpu *cpu = &cpus[index];
    Retired insn = {cpu->block + ((uintptr_t)data >> 32), (uintptr_t)data};

    /* The same address twice is QEMU's retry: nothing branches to itself. */
    if (insn.address != cpu->last.address) {
        retire_last(cpu);
    }
    cpu->last = insn;
    if (insn.opcode == END_MARKER) {
        retire_last(cpu);
        fclose(cpu->log);
        qemu_plugin_u64_set(is_logging, index, false);
    }
}

static void start_logging(unsigned index, G_GNUC_UNUSED void *unused)
{
    g_autofree char *path = g_strdup_printf("%s/cpu%u.log", folder, index);

    cpus[index].log = fopen(path, "we");
    g_assert_nonnull(cpus[index].log);
    cpus[index].block = read_register(&cpus[index], PC);
    qemu_plugin_u64_set(is_logging, index, true);
}

static void translate(G_GNUC_UNUSED qemu_plugin_id_t id,
                      struct qemu_plugin_tb *tb)
{
    qemu_plugin_register_vcpu_tb_exec_cond_cb(
        tb, enter_block, QEMU_PLUGIN_CB_R_REGS, QEMU_PLUGIN_COND_NE, is_logging,
        0, NULL);
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(tb); i++) {
        struct qemu_plugin_insn *insn = qemu_plugin_tb_get_insn(tb, i);
        uint32_t opcode = 0;

        qemu_plugin_insn_data(insn, &opcode, sizeof(opcode));
        opcode = GUINT32_FROM_LE(opcode);
        if (opcode == START_MARKER) {
            qemu_plugin_register_vcpu_insn_exec_cb(insn, start_logging,
                                                   QEMU_PLUGIN_CB_R_REGS, NULL);
        }
        qemu_plugin_register_vcpu_insn_exec_cond_cb(
            insn, start_insn, QEMU_PLUGIN_CB_NO_REGS, QEMU_PLUGIN_COND_NE,
            is_logging, 0, GSIZE_TO_POINTER(4 * i << 32 | opcode));
    }
}

static void add_cpu(G_GNUC_UNUSED qemu_plugin_id_t id, unsigned index)
{
    static const char *const names[REGISTERS] = {
        "pc", "cpsr", "VBAR", "VBAR_EL2", "ELR_EL1", "ELR_EL2"};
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

QEMU_PLUGIN_EXPORT int
qemu_plugin_install(qemu_plugin_id_t id, G_GNUC_UNUSED const qemu_info_t *info,
                    int argc, char **argv)
{
    if (argc != 1 || !g_str_has_prefix(argv[0], "dir=")) {
        return -1;
    }
    folder = g_strdup(argv[0] + strlen("dir="));
    is_logging = qemu_plugin_scoreboard_u64(
        qemu_plugin_scoreboard_new(sizeof(uint64_t)));
    qemu_plugin_register_vcpu_init_cb(id, add_cpu);
    qemu_plugin_register_vcpu_tb_trans_cb(id, translate);
    return 0;
}
