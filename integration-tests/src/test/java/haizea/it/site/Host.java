package haizea.it.site;

import java.nio.file.Path;
import java.util.List;

/** A machine with a root libvirtd that listens with TLS, an SSH server, and the bridge br0 on the LAN. */
final class Host extends Machine {
    Host(String name, String address, Path folder) throws Exception {
        super(name, address, folder, "host.sh", name, address, Site.ROUTER);
    }

    /** Makes the pool and the network that the manual asks for. */
    void install() throws Exception {
        run("""
                set -e
                cat >/run/default.xml <<END
                <network><name>default</name><bridge name='virbr0'/><forward/>
                <ip address='192.168.122.1' netmask='255.255.255.0'>
                <dhcp><range start='192.168.122.2' end='192.168.122.254'/></dhcp></ip></network>
                END
                virsh 'net-define /run/default.xml; net-autostart default; net-start default'
                virsh pool-define-as haizea dir --target /var/lib/libvirt/haizea
                virsh 'pool-autostart haizea; pool-start haizea'
                """);
    }

    /** A second address, which the server is not told of. It is lost when the host powers off. */
    String storageAddress() {
        return address.replace("192.0.2.", "203.0.113.");
    }
    /** The pool's folder, as the test sees it. */
    Path pool() {
        return folder.resolve("var/lib/libvirt/haizea");
    }

    String virsh(String commands) throws Exception {
        return attempt("virsh", "-q", commands).output();
    }

    List<String> domains() throws Exception {
        return virsh("list --name").lines().toList();
    }

    /** What a host does first when it shuts down: it asks each guest to power off, and waits for that. */
    void stopGuests() throws Exception {
        run("mkdir -p /var/lock; ON_SHUTDOWN=shutdown /usr/lib/libvirt/libvirt-guests.sh stop");
    }

    /** Its guests run on. */
    void restartDaemon() throws Exception {
        run("pid=$(cat /run/libvirtd.pid); kill $pid; while [ -e /proc/$pid ]; do sleep 0.05; done;"
                + " libvirtd -d --listen >/dev/null 2>&1");
    }
}
