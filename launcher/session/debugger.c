/*
 * The socket on which QEMU waits for gdb.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/session/debugger.h"

#include <gio/gio.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/un.h>
#include <unistd.h>

#include "launcher/cli/message.h"

static char *socket_path;

static void remove_socket(void)
{
    unlink(socket_path);
}

static GSocketAddress *address_for(const char *where)
{
    if (strspn(where, "0123456789") == strlen(where)) {
        return g_inet_socket_address_new_from_string(
            "127.0.0.1", parse_number("--gdb", where, 0, G_MAXUINT16));
    }
    socket_path = g_canonicalize_filename(where, NULL);
    if (strlen(socket_path) >= sizeof((struct sockaddr_un){0}.sun_path)) {
        fatal("%s is too long for a socket; choose a shorter path", where);
    }
    return g_unix_socket_address_new(socket_path);
}

static void print_invitation(const Machine *machine, const char *target)
{
    const char *vmlinux = machine->kernel->vmlinux;
    g_autofree char *command = g_strconcat("target remote ", target, NULL);
    g_autofree char *quoted = g_shell_quote(command);
    g_autofree char *symbols = vmlinux ? g_shell_quote(vmlinux) : g_strdup("");
    g_autofree char *multiarch = g_find_program_in_path("gdb-multiarch");

    say("the guest waits for this:");
    fprintf(stderr, "%s -ex %s %s\n",
            multiarch || machine->board->arch != &arch_x86_64 ? "gdb-multiarch"
                                                              : "gdb",
            quoted, symbols);
}

int debugger_listen(const Machine *machine)
{
    const char *where = machine->options->gdb;
    g_autoptr(GSocketAddress) address = address_for(where);
    g_autoptr(GSocketAddress) bound = NULL;
    g_autofree char *target = NULL;
    g_autoptr(GError) error = NULL;
    GSocket *socket = g_socket_new(g_socket_address_get_family(address),
                                   G_SOCKET_TYPE_STREAM, 0, &error);

    if (!socket || !g_socket_bind(socket, address, true, &error) ||
        !g_socket_listen(socket, &error) ||
        !(bound = g_socket_get_local_address(socket, &error))) {
        fatal("cannot wait for gdb at %s: %s; choose another place", where,
              error->message);
    }
    if (socket_path) {
        atexit(remove_socket);
    }
    target = g_socket_connectable_to_string(G_SOCKET_CONNECTABLE(bound));
    print_invitation(machine, socket_path ? socket_path : target);
    return g_socket_get_fd(socket);
}
