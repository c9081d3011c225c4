package haizea.libvirt.network;

import haizea.libvirt.connection.Session;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.libvirt.Error.ErrorNumber;
import org.libvirt.LibvirtException;

/** The network filters of one site's leases on one host. Changing one changes it for the VMs that run. Thread-safe. */
final class LeaseFilters {
    private final String prefix;

    /** By lease: what this server last defined. */
    private final Map<Integer, TrafficFilter.Zones> defined = new HashMap<>();

    LeaseFilters(String site) {
        prefix = "haizea-" + site + "-lease";
    }

    String nameFor(int lease) {
        return prefix + lease;
    }

    /** The zones are asked for under the lock, so that older ones never replace newer ones. */
    synchronized void define(Session session, int lease, Supplier<TrafficFilter.Zones> latest)
            throws LibvirtException, IOException {
        TrafficFilter.Zones zones = latest.get();
        session.networkFilterDefineXML(TrafficFilter.xml(nameFor(lease), zones)).free();
        defined.put(lease, zones);
    }

    /** Brings the host's filters up to date, and removes those of the leases that have no zones any more. */
    synchronized void update(Session session, IntFunction<Optional<TrafficFilter.Zones>> zonesOf)
            throws LibvirtException, IOException {
        for (String name : session.listNetworkFilters()) {
            if (name.matches(Pattern.quote(prefix) + "\\d{1,9}")) {
                int lease = Integer.parseInt(name.substring(prefix.length()));
                Optional<TrafficFilter.Zones> zones = zonesOf.apply(lease);
                if (zones.isEmpty()) {
                    removeUnlessInUse(session, name);
                    defined.remove(lease);
                } else if (!zones.get().equals(defined.get(lease))) {
                    define(session, lease, zones::get);
                }
            }
        }
    }

    private static void removeUnlessInUse(Session session, String name) throws LibvirtException, IOException {
        Session.unless(ErrorNumber.VIR_ERR_OPERATION_INVALID, () -> {
            session.networkFilterLookupByName(name).undefine();
            return true;
        });
    }
}
