package haizea.libvirt.network;

import haizea.config.ini.Subnet;
import haizea.libvirt.connection.HostFolder;
import haizea.libvirt.connection.LibvirtCalls;
import haizea.libvirt.connection.Session;
import java.io.IOException;
import java.util.List;
import org.libvirt.LibvirtException;
import org.libvirt.NetworkFilter;

/** Finds out whether a host enforces network filters, by trying one. */
final class FilterSupport {
    static final String HOW_TO_MEND =
            "use its system daemon, with libvirt's nwfilter driver and the iptables package, and run there:"
                    + " modprobe br_netfilter; sysctl net.bridge.bridge-nf-call-iptables=1";

    private static final String TRIAL = "haizea-trial";

    /** It is on no bridge, so the rules match nothing. */
    private static final String DEVICE = "lo";

    private static final String BINDING = """
            <filterbinding>
              <owner><name>%1$s</name><uuid>%2$s</uuid></owner>
              <portdev name='%3$s'/>
              <mac address='%4$s'/>
              <filterref filter='%1$s'><parameter name='IP' value='%5$s'/></filterref>
            </filterbinding>
            """;

    private FilterSupport() {}

    /** The kernel loads its module for filtering bridged packets when the first such rule is made. */
    static void tryFilter(Session session) throws LibvirtException, IOException {
        long address = Subnet.address("192.0.2.1");
        List<Subnet> some = List.of(Subnet.around(address, 24));
        NetworkFilter filter = session.networkFilterDefineXML(
                TrafficFilter.xml(TRIAL, new TrafficFilter.Zones(some, some, List.of(), some, 1, some, 1)));
        try {
            // An earlier server may have ended in the middle of this.
            LibvirtCalls.unbindAnyFilter(session, DEVICE);
            LibvirtCalls.bindFilter(
                    session,
                    BINDING.formatted(
                            TRIAL,
                            filter.getUUIDString(),
                            DEVICE,
                            NetworkCard.macFor(address),
                            Subnet.format(address)));
            LibvirtCalls.unbindAnyFilter(session, DEVICE);
        } finally {
            filter.undefine();
        }
    }

    /** Otherwise the rules for packets are accepted, and never applied. */
    static void requireBridgedPacketsFiltered(Session session) throws LibvirtException, IOException {
        if (!HostFolder.text(session, "/proc/sys/net/bridge", "bridge-nf-call-iptables")
                .strip()
                .equals("1")) {
            throw new IOException("net.bridge.bridge-nf-call-iptables is 0");
        }
    }
}
