/*
 * --net and --forward, against nothing but this test's own loopback sockets.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "tests/drive.h"

#define DEADLINE_SECONDS 120

static GSocket *listen_on_loopback(char **port)
{
    g_autoptr(GSocketAddress) any =
        g_inet_socket_address_new_from_string("127.0.0.1", 0);
    GSocket *server =
        g_socket_new(G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, 0, NULL);
    g_autoptr(GSocketAddress) bound = NULL;

    g_assert_true(g_socket_bind(server, any, false, NULL));
    g_assert_true(g_socket_listen(server, NULL));
    g_socket_set_timeout(server, DEADLINE_SECONDS);
    bound = g_socket_get_local_address(server, NULL);
    *port = g_strdup_printf(
        "%u", g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound)));
    return server;
}

/* The second guest starts from the first one's snapshot. */
static void test_outward(const void *board)
{
    g_autofree char *port = NULL;
    g_autoptr(GSocket) server = listen_on_loopback(&port);

    for (int round = 0; round < 2; round++) {
        GSubprocess *launcher = drive_start((const char *[]){
            launcher_path(), "run", "--board", board, "--net", "bash", "-c",
            "cat </dev/tcp/10.0.2.2/$0", port, NULL});
        GSocket *guest = g_socket_accept(server, NULL, NULL);
        g_autoptr(Ran) ran = NULL;

        g_assert_nonnull(guest);
        g_socket_send(guest, "hello", 5, NULL, NULL);
        g_object_unref(guest);
        ran = drive_finish(launcher, NULL);
        ASSERT_STATUS(ran, 0);
        g_assert_cmpstr(ran->out, ==, "hello");
        g_assert_cmpstr(ran->err, ==, "");
    }
}

static void test_off_by_default(void)
{
    g_autoptr(Ran) ran = RUN("ls", "/sys/class/net");

    g_assert_cmpstr(ran->out, ==, "lo\n");
}

/* QEMU's own default would be a card, on the machine of the manual's command.
 */
static void test_off_in_qemu(void)
{
    g_autoptr(Ran) ran =
        SCRIPT("printf 'info pci\\nquit\\n' | qemu-system-aarch64 "
               "-M virt -S -display none -serial none -monitor stdio");

    ASSERT_MATCH(ran->out, "Host bridge");
    g_assert_null(strstr(ran->out, "Ethernet"));
}

static void test_forward(void)
{
    g_autofree char *port = NULL, *rule = NULL, *ready = NULL;
    GSocket *holder = listen_on_loopback(&port);
    g_autoptr(Ran) taken = NULL, ran = NULL;
    GSubprocess *launcher;

    rule = g_strconcat(port, ":80", NULL);
    taken = RUN("--forward", rule, "true");
    ASSERT_STATUS(taken, 125);
    ASSERT_MATCH(taken->err, "host forwarding rule 'tcp:127.0.0.1:");
    g_object_unref(holder);

    launcher = START(
        "--forward", rule, "perl", "-MIO::Socket::INET", "-e",
        "$s = IO::Socket::INET->new(Listen => 1, LocalPort => 80);"
        "$| = 1; print qq(ready\\n); print {$s->accept} 'hello'; <STDIN>");
    ready = read_until(g_subprocess_get_stdout_pipe(launcher), "ready\n");
    ran_free(SCRIPT(
        "grep \" 0100007F:$(printf %04X $1) 00000000:0000 0A \" /proc/net/tcp\n"
        "[[ $(timeout 120 cat </dev/tcp/127.0.0.1/$1) == hello ]]",
        port));
    ran = drive_finish(launcher, NULL);
    ASSERT_STATUS(ran, 0);
}

int main(int argc, char **argv)
{
    drive_init(&argc, &argv);
    g_test_add_data_func("/outward/icelake", "icelake", test_outward);
    g_test_add_data_func("/outward/coresight", "coresight", test_outward);
    g_test_add_func("/off-by-default", test_off_by_default);
    g_test_add_func("/off-in-qemu", test_off_in_qemu);
    g_test_add_func("/forward", test_forward);
    return g_test_run();
}
