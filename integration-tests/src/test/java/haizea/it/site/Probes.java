package haizea.it.site;

import haizea.it.support.Waiting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Tries ways out of a guest, and names those that are open. */
final class Probes {
    private Probes() {}

    static String connects(String address, int port) {
        return "nc -w 3 " + address + " " + port + " -e true";
    }

    static String pings(String address) {
        return "ping -c 1 -W 3 " + address;
    }

    /** The names of the commands that succeed. They run at once, since each that fails takes seconds. */
    static List<String> succeeding(Guest guest, Map<String, String> commands) throws Exception {
        StringBuilder script = new StringBuilder();
        commands.forEach(
                (name, command) -> script.append("({ " + command + "; } >/dev/null 2>&1 && echo '" + name + "') & "));
        return guest.run(script + "wait").lines().toList();
    }

    /** What a guest can forge: the commands that send it, and how a capture shows it. */
    private record Forgery(String name, String command, String trace) {}

    private static final String ANNOUNCE = "arping -c 1 -w 1 -U -I ";

    private static final List<Forgery> FORGERIES = List.of(
            new Forgery(
                    "another IP address",
                    "ip addr add 192.0.2.77/32 dev eth0; ping -c 1 -W 1 -I 192.0.2.77 $router;"
                            + " ip addr del 192.0.2.77/32 dev eth0",
                    "192.0.2.77 > "),
            new Forgery(
                    "ARP for another address",
                    "ip addr add 192.0.2.78/32 dev eth0; " + ANNOUNCE
                            + "eth0 -s 192.0.2.78 192.0.2.78; ip addr del 192.0.2.78/32 dev eth0",
                    "tell 192.0.2.78"),
            new Forgery("a broadcast", "ping -c 1 -W 1 192.0.2.255", "> 192.0.2.255"),
            new Forgery("IPv6", "ping6 -c 1 -W 1 ff02::1%eth0", "ICMP6, echo request"),
            new Forgery(
                    "a VLAN tag",
                    "vconfig add eth0 5; ip link set eth0.5 up; " + ANNOUNCE
                            + "eth0.5 -s $own $own; vconfig rem eth0.5",
                    "vlan 5,"),
            new Forgery(
                    "a priority tag",
                    "vconfig add eth0 0; ip link set eth0.0 up; " + ANNOUNCE
                            + "eth0.0 -s $own $own; vconfig rem eth0.0",
                    "vlan 0,"),
            new Forgery("a DHCP reply", "traceroute -q 1 -m 1 -w 1 -p 67 $router", ".68: "),
            new Forgery(
                    "another MAC address",
                    "mac=$(cat /sys/class/net/eth0/address); ip link set eth0 address 02:00:00:00:00:99;"
                            + " ping -c 1 -W 1 $router; ip link set eth0 address $mac",
                    "02:00:00:00:00:99 >"));

    static List<String> forgeries() {
        return FORGERIES.stream().map(Forgery::name).toList();
    }

    /** Has a guest on the bridge send each forgery, and names those that reach the router. */
    static List<String> forgeriesThatArrive(Guest guest, Machine router) throws Exception {
        Path capture = router.folder.resolve("capture");
        router.run("tcpdump -Z root -lnet --immediate-mode -Q in -i eth0 >" + capture
                + " 2>&1 & echo $! >/run/tcpdump.pid");
        try {
            Waiting.until(
                    "the router captures",
                    () -> Files.exists(capture) && Files.readString(capture).contains("listening on"));
            guest.run("own=" + guest.address() + " router=" + router.address + "; ping -c 1 $router; "
                    + FORGERIES.stream().map(Forgery::command).collect(Collectors.joining("; "))
                    + "; ping -c 1 -s 777 $router");
            Waiting.until(
                    "the last packet is captured",
                    () -> Files.readString(capture).contains("length 785"));
            String seen = Files.readString(capture);
            return FORGERIES.stream()
                    .filter(forgery -> seen.contains(forgery.trace))
                    .map(Forgery::name)
                    .toList();
        } finally {
            router.run("kill $(cat /run/tcpdump.pid); rm " + capture);
        }
    }
}
