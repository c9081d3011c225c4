package haizea.libvirt.connection;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import com.sun.jna.ptr.PointerByReference;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.libvirt.Error.ErrorNumber;
import org.libvirt.jna.ConnectionPointer;

/** The calls on networks, filters and clocks that libvirt-java lacks. */
public final class LibvirtCalls {
    private static final int ADD_LAST = 3;
    private static final int SECTION_DHCP_HOST = 4;
    private static final int ANY_PARENT = -1;
    private static final int AFFECT_LIVE = 1;
    private static final int IPV4 = 0;
    private static final int AGENT_SECONDS = 3;

    @SuppressWarnings("MemberName") // They are named as in C.
    public interface Functions extends Library {
        @Nullable
        Pointer virNetworkLookupByName(ConnectionPointer connection, String name);

        int virNetworkUpdate(Pointer network, int command, int section, int parent, String xml, int flags);

        int virNetworkGetDHCPLeases(Pointer network, @Nullable String mac, PointerByReference leases, int flags);

        void virNetworkDHCPLeaseFree(Pointer lease);

        int virNetworkFree(Pointer network);

        @Nullable
        Pointer virNWFilterBindingCreateXML(ConnectionPointer connection, String xml, int flags);

        @Nullable
        Pointer virNWFilterBindingLookupByPortDev(ConnectionPointer connection, String device);

        int virNWFilterBindingDelete(Pointer binding);

        int virNWFilterBindingFree(Pointer binding);

        @Nullable
        Pointer virDomainLookupByName(ConnectionPointer connection, String name);

        int virDomainAgentSetResponseTimeout(Pointer domain, int seconds, int flags);

        int virDomainSetTime(Pointer domain, long seconds, int nanos, int flags);

        int virDomainFree(Pointer domain);
    }

    /** The beginning of a virNetworkDHCPLease. */
    @Structure.FieldOrder({"device", "expiry", "type", "mac", "iaid", "address"})
    public static final class DhcpLease extends Structure {
        public @Nullable Pointer device;
        public long expiry;
        public int type;
        public @Nullable String mac;
        public @Nullable Pointer iaid;
        public @Nullable String address;

        DhcpLease(Pointer memory) {
            super(memory);
            read();
        }
    }

    private static final Functions C = Native.load("virt", Functions.class);

    private LibvirtCalls() {}

    /** MAC addresses by IPv4 address. */
    public static Map<String, String> dhcpLeases(Session session, String network) throws IOException {
        Pointer found = checked(C.virNetworkLookupByName(session.pointer(), network));
        try {
            PointerByReference list = new PointerByReference();
            int count = C.virNetworkGetDHCPLeases(found, null, list, 0);
            if (count < 0 && Session.lastError().getCode() != ErrorNumber.VIR_ERR_NO_SUPPORT) {
                throw failure();
            }
            Map<String, String> macs = new HashMap<>();
            for (Pointer memory : count > 0 ? list.getValue().getPointerArray(0, count) : new Pointer[0]) {
                DhcpLease lease = new DhcpLease(memory);
                if (lease.type == IPV4) {
                    macs.put(String.valueOf(lease.address), String.valueOf(lease.mac));
                }
                C.virNetworkDHCPLeaseFree(memory);
            }
            Native.free(Pointer.nativeValue(list.getValue()));
            return macs;
        } finally {
            C.virNetworkFree(found);
        }
    }

    /** It lasts until the network is stopped. */
    public static void addDhcpHost(Session session, String network, String hostXml) throws IOException {
        Pointer found = checked(C.virNetworkLookupByName(session.pointer(), network));
        try {
            check(C.virNetworkUpdate(found, ADD_LAST, SECTION_DHCP_HOST, ANY_PARENT, hostXml, AFFECT_LIVE));
        } finally {
            C.virNetworkFree(found);
        }
    }

    /** Has the host put a filter's rules into its firewall. */
    public static void bindFilter(Session session, String bindingXml) throws IOException {
        C.virNWFilterBindingFree(checked(C.virNWFilterBindingCreateXML(session.pointer(), bindingXml, 0)));
    }

    public static void unbindAnyFilter(Session session, String device) throws IOException {
        Pointer binding = C.virNWFilterBindingLookupByPortDev(session.pointer(), device);
        if (binding != null) {
            try {
                check(C.virNWFilterBindingDelete(binding));
            } finally {
                C.virNWFilterBindingFree(binding);
            }
        }
    }

    /** Does nothing if the guest runs no agent, or that refuses. A guest cannot make this wait for long. */
    public static void setClock(Session session, String domain) throws IOException {
        Pointer found = checked(C.virDomainLookupByName(session.pointer(), domain));
        try {
            C.virDomainAgentSetResponseTimeout(found, AGENT_SECONDS, 0);
            Instant now = Instant.now();
            C.virDomainSetTime(found, now.getEpochSecond(), now.getNano(), 0);
        } finally {
            C.virDomainFree(found);
        }
    }

    private static Pointer checked(@Nullable Pointer result) throws IOException {
        if (result == null) {
            throw failure();
        }
        return result;
    }

    private static void check(int result) throws IOException {
        if (result < 0) {
            throw failure();
        }
    }

    private static IOException failure() {
        return new IOException(Session.lastError().getMessage());
    }
}
