package haizea.libvirt.host;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The links to all hosts, by name, in the configuration's order. */
public record HostLinks(Map<String, HostLink> byName) {
    public HostLink to(String host) throws IOException {
        HostLink link = byName.get(host);
        if (link == null) {
            throw new IOException(host + " is no longer in the configuration");
        }
        return link;
    }

    public boolean shareStorage(String host, String other) {
        HostLink one = byName.get(host);
        HostLink another = byName.get(other);
        return one != null && another != null && one.sharesStorageWith(another);
    }

    /** The hosts that see this one's pool, with itself. */
    public List<String> sharingWith(String host) {
        return byName.keySet().stream()
                .filter(other -> shareStorage(host, other))
                .toList();
    }
}
