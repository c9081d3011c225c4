package haizea.opennebula;

import static haizea.opennebula.Numbers.number;

import haizea.formats.io.Xml;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.w3c.dom.Element;

/** Reads OpenNebula's hosts and VMs. */
final class Pools {
    private static final int EVERYONE = -2;
    private static final int ALL_BUT_DONE = -1;
    private static final int PAGE = 500;

    private final Oned oned;

    Pools(Oned oned) {
        this.oned = oned;
    }

    /** By name, in order of id. */
    Map<String, OneHost> hosts(boolean withMeasurements) throws IOException {
        Map<String, Element> clusters = new HashMap<>();
        oned.optionalDocument("clusterpool.info")
                .ifPresent(pool ->
                        Xml.all(pool, "CLUSTER").forEach(cluster -> clusters.put(Xml.text(cluster, "ID"), cluster)));
        SortedMap<Integer, OneHost> byId = new TreeMap<>();
        for (Element listed : Xml.all(oned.document("hostpool.info"), "HOST")) {
            int id = (int) number(listed, -1, "ID");
            byId.put(
                    id,
                    OneHost.of(
                            withMeasurements
                                    ? oned.optionalDocument("host.info", id).orElse(listed)
                                    : listed,
                            clusters));
        }
        Map<String, OneHost> hosts = new LinkedHashMap<>();
        byId.values().forEach(host -> hosts.put(host.name(), host));
        return hosts;
    }

    /** Pages shift as VMs come and go, so one may be read twice, or be missed this time. */
    SortedMap<Integer, OneVm> vms() throws IOException {
        SortedMap<Integer, OneVm> vms = new TreeMap<>();
        for (int offset = 0; ; offset += PAGE) {
            List<Element> page =
                    Xml.all(oned.document("vmpool.infoextended", EVERYONE, offset, -PAGE, ALL_BUT_DONE), "VM");
            int before = vms.size();
            page.stream().map(OneVm::of).forEach(vm -> vms.put(vm.id(), vm));
            if (page.size() < PAGE || vms.size() == before) {
                return vms;
            }
        }
    }

    /** Empty if it has been deleted. */
    Optional<OneVm> vm(int id) throws IOException {
        try {
            return Optional.of(OneVm.of(oned.document("vm.info", id))).filter(vm -> vm.state() != OneVm.DONE);
        } catch (Oned.Refused e) {
            if (e.code != Oned.NO_SUCH_OBJECT) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Each VM's latest CPU use, in percent of a core. */
    Map<Integer, Double> loads() throws IOException {
        Map<Integer, Double> loads = new HashMap<>();
        oned.optionalDocument("vmpool.monitoring", EVERYONE, 0)
                .ifPresent(data -> Xml.all(data, "MONITORING")
                        .forEach(record -> loads.put((int) number(record, -1, "ID"), number(record, -1, "CPU"))));
        return loads;
    }
}
