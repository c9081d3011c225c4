package haizea.formats.json;

import haizea.core.lease.NodeSet;
import haizea.formats.request.LeaseSpec;
import haizea.formats.text.Times;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The reverse of {@link LeaseJson}, for the commands. Loading that class's table would slow their start. */
public final class LeaseJsonWriter {
    private LeaseJsonWriter() {}

    public static Map<String, Object> write(LeaseSpec lease) {
        List<Object> sets = new ArrayList<>();
        for (NodeSet set : lease.nodes().sets()) {
            sets.add(Map.of("vms", set.count(), "resources", set.each().amounts()));
        }
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("node_sets", sets);
        json.put("duration", Times.formatSpan(lease.seconds()));
        json.put("start", lease.start().toString());
        json.put("preemptible", lease.preemptible());
        json.put("user", lease.user());
        json.put("ssh_keys", lease.sshKeys());
        json.put("ssh_keys_each", lease.sshKeysEach());
        json.put("extras", lease.extras());
        if (lease.deadline() != null) {
            json.put("deadline", lease.deadline().toString());
        }
        if (lease.name() != null) {
            json.put("name", lease.name());
        }
        if (lease.fromLease() != null) {
            json.put("from_lease", lease.fromLease());
        }
        if (lease.image() != null) {
            json.put("image", lease.image().id());
            json.put("image_size", lease.image().megabytes());
        }
        return json;
    }
}
