/*
 * The conversation with a guest's init, from the boot to the end of a command.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/session/guest.h"

#include <unistd.h>

#include "launcher/boot/initramfs.h"
#include "launcher/cli/message.h"
#include "launcher/session/tail.h"

#define BOOT_SECONDS 300
#define RESUME_SECONDS 60

/* When a run is cut short: for a sign of life, and then for mapped pages. */
#define ALIVE_SECONDS 3
#define FLUSH_SECONDS 60

/* After a kernel's report: how often to ask init, and how long to wait. */
#define PING_SECONDS 5
#define ANSWER_SECONDS 20

#define MAX_OUTPUT ((size_t)4 * 1024 * 1024)
#define PANIC_END "---[ end Kernel panic"

struct Guest {
    const Machine *machine;
    int gdb;
    bool started, booted;
    GBytes *requests; /* that init finds at the start */
    QemuProcess qemu;
    Port port;
};

/* One job on its way. */
typedef struct Run {
    Guest *guest;
    const Job *job;
    Outcome *outcome;
    bool sent;
    bool decided; /* the outcome has its ending */
    bool flushing;
    bool over;
    bool warned;
    unsigned unanswered;

    /* Each is 0 for none. */
    gint64 deadline, boot_deadline, next_ping, answer_deadline;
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
    g_bytes_unref(guest->requests);
    g_free(guest);
}

static gint64 in_seconds(unsigned seconds)
{
    return seconds ? g_get_monotonic_time() + (gint64)seconds * G_USEC_PER_SEC
                   : 0;
}

static void decide(Run *run, Ending ending)
{
    if (!run->decided) {
        run->outcome->ending = ending;
        run->decided = true;
    }
}

static void end(Run *run, Ending ending)
{
    decide(run, ending);
    run->over = true;
}

static void ask(Run *run, FrameType question, unsigned seconds)
{
    port_send(&run->guest->port, question, NULL, 0);
    run->unanswered++;
    run->answer_deadline = in_seconds(seconds);
    run->next_ping = 0;
}

/* End the run, but first let the guest give up what it still holds. */
static void cut_short(Run *run, Ending ending)
{
    if (!run->guest->booted) {
        end(run, ending);
        return;
    }
    decide(run, ending);
    if (ending == ENDING_TIMED_OUT) {
        port_send(&run->guest->port, FRAME_LIST_TASKS, NULL, 0);
    }
    ask(run, FRAME_PING, ALIVE_SECONDS);
}

static void take_answer(Run *run)
{
    if (!run->unanswered || --run->unanswered) {
        return;
    }
    run->answer_deadline = 0;
    if (!run->decided) {
        run->next_ping = in_seconds(PING_SECONDS);
    } else if (run->flushing) {
        run->over = true;
    } else {
        run->flushing = true;
        ask(run, FRAME_FLUSH, FLUSH_SECONDS);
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

static void start_qemu(Run *run, bool may_resume)
{
    Guest *guest = run->guest;

    port_clear(&guest->port);
    port_init(&guest->port);
    qemu_start(&guest->qemu, guest->machine, guest->requests, guest->gdb,
               may_resume);
    guest->port.fd = guest->qemu.port;
    guest->started = true;
    run->boot_deadline = in_seconds(guest->gdb >= 0       ? 0
                                    : guest->qemu.resumed ? RESUME_SECONDS
                                                          : BOOT_SECONDS);
}

static void boot(Run *run)
{
    Guest *guest = run->guest;
    const Machine *machine = guest->machine;
    g_autoptr(GBytes) setup = initramfs_late_setup(machine);

    port_send(&guest->port, FRAME_SETUP, g_bytes_get_data(setup, NULL),
              g_bytes_get_size(setup));
    /* Whatever came over the port would arrive at a time of the host's. */
    if (machine->options->deterministic) {
        send_job(run, EXEC_HOLD_OUTPUT);
        relay_take_all_input(run->job->relay, &guest->port,
                             (size_t)board_memory_mib(machine->board) / 8 << 20,
                             run->job->timeout);
    }
    guest->requests = g_byte_array_free_to_bytes(guest->port.out);
    guest->port.out = g_byte_array_new();
    start_qemu(run, true);
}

/* The guest is gone or silent. If it is a snapshot's fault, boot after all. */
static void lose_guest(Run *run, Ending ending)
{
    Guest *guest = run->guest;

    if (guest->booted || !guest->qemu.resumed || run->over) {
        end(run, ending);
        return;
    }
    qemu_clear(&guest->qemu);
    /* The file has the snapshot's log, and may be a pipe. */
    if (guest->machine->console >= 0) {
        G_GNUC_UNUSED int result = ftruncate(guest->machine->console, 0);
    }
    start_qemu(run, false);
}

static void begin(Run *run)
{
    Relay *relay = run->job->relay;
    bool sent = run->sent;

    run->guest->booted = true;
    run->boot_deadline = 0;
    if (relay) {
        relay_start(relay, &run->guest->port);
    } else {
        run->deadline = in_seconds(run->job->timeout);
    }
    if (!sent) {
        send_job(run, 0);
    }
    if (!sent && !(relay && relay->input_open)) {
        port_send(&run->guest->port, FRAME_STDIN, NULL, 0);
    }
}

static void send_time(Guest *guest)
{
    int64_t ns = (g_get_real_time() + 1) * 1000;

    if (!guest->machine->options->deterministic) {
        port_send(&guest->port, FRAME_TIME, &ns, sizeof(ns));
    }
}

/* Returns false for a frame that is the relay's to take. */
static bool take_frame(Run *run, const FrameHeader *header, const char *body)
{
    Relay *relay = run->job->relay;
    ExitReport report = {0};

    switch (header->type) {
    case FRAME_ANSWER:
        take_answer(run);
        break;
    case FRAME_READY:
        send_time(run->guest);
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
        run->outcome->report = report.flags;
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
}

/* Whether @deadline has passed. If it is yet to come, shortens @wait to it. */
static bool is_due(gint64 deadline, int *wait)
{
    gint64 left = (deadline - g_get_monotonic_time()) / 1000;

    if (deadline && (*wait < 0 || left < *wait)) {
        *wait = (int)MAX(left, 0);
    }
    return deadline && left <= 0;
}

/* Act on those that have passed. Returns the milliseconds to the next. */
static int check_deadlines(Run *run)
{
    const Relay *relay = run->job->relay;
    FrameHeader header;
    int wait = -1;

    if (!run->decided && is_due(relay ? relay->give_up : 0, &wait)) {
        cut_short(run, ENDING_INTERRUPTED);
    }
    if (!run->decided && is_due(run->deadline, &wait)) {
        cut_short(run, ENDING_TIMED_OUT);
    }
    if (is_due(run->boot_deadline, &wait)) {
        lose_guest(run, ENDING_NO_BOOT);
    }
    if (is_due(run->next_ping, &wait)) {
        ask(run, FRAME_PING, ANSWER_SECONDS);
    }
    /* An answer cannot pass output that our own reader has yet to take. */
    if (!run->decided && run->unanswered &&
        port_peek(&run->guest->port, &header)) {
        run->answer_deadline = in_seconds(ANSWER_SECONDS);
    }
    if (is_due(run->answer_deadline, &wait)) {
        end(run, ENDING_HUNG);
    }
    return wait;
}

/* @text is the console from the start of a line on. */
static void watch_console(Run *run, const char *text)
{
    const Options *options = run->guest->machine->options;

    /* With panic=0 the kernel stays where it is. */
    if (strstr(text, PANIC_END)) {
        end(run, ENDING_STOPPED);
    }
    /* A question would change counts that the user still wants. */
    if (!run->warned && !run->decided && run->guest->booted &&
        !(options->deterministic && options->allow_warnings) &&
        outcome_find_fault(text)) {
        run->warned = true;
        run->next_ping = in_seconds(PING_SECONDS);
    }
}

static void step(Run *run)
{
    enum {
        PORT = RELAY_WATCHES,
        CONSOLE,
        LOG,
        MONITOR,
        COUNT
    };
    Guest *guest = run->guest;
    Relay *relay = run->job->relay;
    int first = relay ? 0 : PORT, wait = check_deadlines(run);
    const GString *console = guest->qemu.console.text;
    short events = port_events(&guest->port);
    struct pollfd watch[COUNT] = {
        [PORT] = {events ? guest->port.fd : -1, events, 0},
        [CONSOLE] = {guest->qemu.console.fd, POLLIN, 0},
        [LOG] = {guest->qemu.log.fd, POLLIN, 0},
        [MONITOR] = {guest->qemu.saver.monitor, POLLIN, 0},
    };
    const char *line = memrchr(console->str, '\n', console->len);
    size_t before = console->len, seen = line ? line + 1 - console->str : 0;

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
    /* A debugger wants a broken kernel to stay as it is. */
    if (guest->gdb < 0 && console->len != before) {
        watch_console(run, console->str + MIN(seen, console->len));
    }
    if (guest->port.closed && !port_peek(&guest->port, &(FrameHeader){0})) {
        lose_guest(run, ENDING_STOPPED);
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
    outcome->command = g_strjoinv(" ", (char **)job->argv);
    if (job->relay) {
        g_string_assign(outcome->output, job->relay->last_words);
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
