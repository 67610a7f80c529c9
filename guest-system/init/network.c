/*
 * The guest's network interfaces.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-system/init/network.h"

#include <arpa/inet.h>
#include <net/if.h>
#include <net/route.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "guest-system/init/support.h"

#define GUEST "10.0.2.15"
#define NETMASK "255.255.255.0"
#define GATEWAY "10.0.2.2"
#define NAME_SERVER "10.0.2.3"
#define RESOLVER_FILE "/etc/resolv.conf"

static int control(unsigned long request, void *argument)
{
    int fd = socket(AF_INET, SOCK_DGRAM, 0);
    int result = ioctl(fd, request, argument);

    close(fd);
    return result;
}

static struct sockaddr address(const char *text)
{
    struct sockaddr_in in = {AF_INET, 0, {inet_addr(text)}, {0}};
    struct sockaddr any;

    memcpy(&any, &in, sizeof(any));
    return any;
}

void network_raise_loopback(void)
{
    control(SIOCSIFFLAGS,
            &(struct ifreq){.ifr_name = "lo", .ifr_flags = IFF_UP});
}

void network_join(const char *interface)
{
    struct ifreq request = {.ifr_addr = address(GUEST)};
    struct rtentry route = {
        .rt_dst = address("0.0.0.0"),
        .rt_genmask = address("0.0.0.0"),
        .rt_gateway = address(GATEWAY),
        .rt_flags = RTF_UP | RTF_GATEWAY,
    };
    FILE *resolver;

    snprintf(request.ifr_name, sizeof(request.ifr_name), "%s", interface);
    if (control(SIOCSIFADDR, &request) < 0) {
        lacks("CONFIG_VIRTIO_NET");
    }
    request.ifr_netmask = address(NETMASK);
    must(control(SIOCSIFNETMASK, &request), "setting the netmask");
    request.ifr_flags = IFF_UP | IFF_MULTICAST;
    must(control(SIOCSIFFLAGS, &request), interface);
    must(control(SIOCADDRT, &route), "adding the default route");

    /* On the host's root it is often a link into /run. */
    unlink(RESOLVER_FILE);
    resolver = fopen(RESOLVER_FILE, "w");
    if (resolver) {
        fputs("nameserver " NAME_SERVER "\n", resolver);
        fclose(resolver);
    }
}
