/*
 * The conversation with a guest's init, from the boot to the end of a command.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/guest.h"

#include "launcher/message.h"
#include "launcher/tail.h"

#define BOOT_SECONDS 300
#define CENSUS_SECONDS 2
#define MAX_OUTPUT ((size_t)4 * 1024 * 1024)
#define PANIC_END "---[ end Kernel panic"

struct Guest {
    const Machine *machine;
    int gdb;
    bool started, booted;
    QemuProcess qemu;
    Port port;
};

/* One job on its way. */
typedef struct Run {
    Guest *guest;
    const Job *job;
    Outcome *outcome;
    bool sent, over;
    gint64 deadline, boot_deadline; /* 0 for none */
} Run;

Guest *guest_new(const Machine *machine, int gdb)
{
    Guest *guest = g_new0(Guest, 1);

    guest->machine = machine;
    guest->gdb = gdb;
    port_init(&guest->port);
    return guest;
}

void guest_free(Guest *guest)
{
    if (guest->started) {
        qemu_clear(&guest->qemu);
    }
    port_clear(&guest->port);
    g_free(guest);
}

static gint64 in_seconds(unsigned seconds)
{
    return seconds ? g_get_monotonic_time() + (gint64)seconds * G_USEC_PER_SEC
                   : 0;
}

static void end(Run *run, Ending ending)
{
    if (!run->over) {
        run->outcome->ending = ending;
        run->over = true;
    }
}

static void append_strings(GByteArray *body, char *const *strings)
{
    for (; *strings; strings++) {
        g_byte_array_append(body, (guint8 *)*strings, strlen(*strings) + 1);
    }
}

static void send_job(Run *run, unsigned more_flags)
{
    const Job *job = run->job;
    g_autoptr(GByteArray) body = g_byte_array_new();
    ExecRequest request = {
        .flags = job->flags | more_flags,
        .uid = run->guest->machine->uid,
        .gid = run->guest->machine->gid,
        .argc = g_strv_length((char **)job->argv),
        .envc = g_strv_length((char **)job->environment),
    };

    g_byte_array_append(body, (guint8 *)&request, sizeof(request));
    append_strings(body, (char *[]){(char *)job->folder, NULL});
    append_strings(body, job->argv);
    append_strings(body, job->environment);
    port_send(&run->guest->port, FRAME_EXEC, body->data, body->len);
    run->sent = true;
}

static void boot(Run *run)
{
    Guest *guest = run->guest;
    const Machine *machine = guest->machine;
    g_autoptr(GBytes) requests = NULL;

    /* Whatever came over the port would arrive at a time of the host's. */
    if (machine->options->deterministic) {
        send_job(run, EXEC_HOLD_OUTPUT);
        relay_take_all_input(run->job->relay, &guest->port,
                             (size_t)board_memory_mib(machine->board) / 8 << 20,
                             run->job->timeout);
        requests = g_byte_array_free_to_bytes(guest->port.out);
        guest->port.out = g_byte_array_new();
    }
    qemu_start(&guest->qemu, machine, requests, guest->gdb);
    guest->port.fd = guest->qemu.port;
    guest->started = true;
    run->boot_deadline = guest->gdb < 0 ? in_seconds(BOOT_SECONDS) : 0;
}

static void begin(Run *run)
{
    run->guest->booted = true;
    run->boot_deadline = 0;
    if (run->job->relay) {
        relay_start(run->job->relay, &run->guest->port);
    } else {
        run->deadline = in_seconds(run->job->timeout);
    }
    if (!run->sent) {
        send_job(run, 0);
    }
    if (!run->job->relay) {
        port_send(&run->guest->port, FRAME_STDIN, NULL, 0);
    }
}

/* Returns false for a frame that is the relay's to take. */
static bool take_frame(Run *run, const FrameHeader *header, const char *body)
{
    Relay *relay = run->job->relay;
    ExitReport report = {0};

    switch (header->type) {
    case FRAME_READY:
        begin(run);
        break;
    case FRAME_STDOUT:
    case FRAME_STDERR:
        if (relay) {
            return false;
        }
        tail_append(run->outcome->output, body, header->size, MAX_OUTPUT);
        break;
    case FRAME_STDIN_TAKEN:
        if (relay) {
            relay->input_sent = false;
        }
        break;
    case FRAME_KERNEL_LOG:
        g_string_append_len(run->outcome->kernel_log, body, header->size);
        break;
    case FRAME_EXIT:
        memcpy(&report, body, MIN(header->size, sizeof(report)));
        run->outcome->command_status = (int)report.status;
        run->outcome->taint = report.taint;
        end(run, ENDING_EXITED);
        break;
    default:
        /* Only a kernel that corrupts memory sends this. */
        end(run, ENDING_STOPPED);
    }
    return true;
}

static void take_frames(Run *run)
{
    Port *port = &run->guest->port;
    FrameHeader header;
    const char *body;

    while ((body = port_peek(port, &header))) {
        if (!take_frame(run, &header, body)) {
            return;
        }
        port_pop(port);
    }
    if (port->closed) {
        end(run, ENDING_STOPPED);
    }
}

/* Ends the run if @deadline has passed; otherwise shortens @wait to it. */
static void check(Run *run, gint64 deadline, Ending ending, int *wait)
{
    gint64 left = (deadline - g_get_monotonic_time()) / 1000;

    if (deadline && left <= 0) {
        end(run, ending);
    } else if (deadline && (*wait < 0 || left < *wait)) {
        *wait = (int)left;
    }
}

static void step(Run *run)
{
    enum {
        PORT = RELAY_WATCHES,
        CONSOLE,
        LOG,
        COUNT
    };
    Guest *guest = run->guest;
    const GString *console = guest->qemu.console.text;
    Relay *relay = run->job->relay;
    short events = port_events(&guest->port);
    struct pollfd watch[COUNT] = {
        [PORT] = {events ? guest->port.fd : -1, events, 0},
        [CONSOLE] = {guest->qemu.console.fd, POLLIN, 0},
        [LOG] = {guest->qemu.log.fd, POLLIN, 0},
    };
    size_t seen = console->len - MIN(console->len, strlen(PANIC_END));
    int first = relay ? 0 : PORT, wait = -1;

    check(run, relay ? relay->give_up : 0, ENDING_INTERRUPTED, &wait);
    check(run, run->deadline, ENDING_TIMED_OUT, &wait);
    check(run, run->boot_deadline, ENDING_NO_BOOT, &wait);
    if (relay) {
        relay_watch(relay, &guest->port, watch);
    }
    if (run->over || poll(watch + first, COUNT - first, wait) <= 0) {
        return;
    }
    if (relay) {
        relay_move(relay, &guest->port, watch);
    }
    port_move(&guest->port);
    take_frames(run);
    qemu_read(&guest->qemu);
    /* With panic=0 the kernel stays where it is. A debugger wants that. */
    if (guest->gdb < 0 &&
        strstr(console->str + MIN(seen, console->len), PANIC_END)) {
        end(run, ENDING_STOPPED);
    }
}

/* Have the console say what the command was waiting for. */
static void take_census(Guest *guest)
{
    gint64 deadline = in_seconds(CENSUS_SECONDS);

    port_send(&guest->port, FRAME_CENSUS, NULL, 0);
    while (g_get_monotonic_time() < deadline) {
        port_pop(&guest->port);
        port_move(&guest->port);
        qemu_read(&guest->qemu);
        g_usleep(1000);
    }
}

Outcome *guest_run(Guest *guest, const Job *job)
{
    Outcome *outcome = outcome_new();
    Run run = {.guest = guest, .job = job, .outcome = outcome};

    if (guest->started) {
        begin(&run);
    } else {
        boot(&run);
    }
    if (job->relay) {
        run.deadline = in_seconds(job->timeout);
    }
    while (!run.over) {
        step(&run);
    }

    outcome->booted = guest->booted;
    outcome->timeout = job->timeout;
    if (outcome->ending == ENDING_TIMED_OUT && guest->booted) {
        take_census(guest);
    }
    if (outcome->ending == ENDING_INTERRUPTED) {
        outcome->command_status = STATUS_SIGNAL + job->relay->signal;
    }
    if (job->relay || outcome->ending != ENDING_EXITED) {
        qemu_stop(&guest->qemu, guest->port.closed);
    }
    outcome_judge(outcome, guest->machine, &guest->qemu);
    return outcome;
}
