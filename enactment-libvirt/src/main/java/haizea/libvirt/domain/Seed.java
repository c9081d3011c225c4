package haizea.libvirt.domain;

import haizea.config.ini.Subnet;
import haizea.core.lease.LeaseRequest;
import haizea.enactment.spi.Guest;
import haizea.formats.io.Json;
import haizea.formats.request.Extras;
import haizea.libvirt.images.ImageFolders;
import haizea.libvirt.network.NetworkCard;
import haizea.libvirt.network.NetworkSettings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What cloud-init's NoCloud source tells a VM: its host name, its keys and its address. */
public final class Seed {
    /**
     * cloud-init only adds keys. So before it gives this VM its own, the earlier ones are moved away. A common image
     * keeps the keys that its maker put in, unless it is the disk of another VM.
     */
    private static final String REPLACE_KEYS = """
            #cloud-boothook
            #!/bin/sh
            cd /var/lib/cloud/instances || exit
            ls %1$s*/sem/config_ssh >/dev/null 2>&1 && exit 0
            %2$s || ls | grep -v '^%1$s' | grep -q '^haizea-' || exit 0
            cut -d: -f6 /etc/passwd | while read -r home; do
                for keys in "$home/.ssh/authorized_keys" "$home/.ssh/authorized_keys2"; do
                    [ ! -f "$keys" ] || mv -f "$keys" "$keys.old"
                done
            done
            """;

    private Seed() {}

    /** The same guest always gives the same bytes, so any host can make it anew. JSON is YAML, and quotes any text. */
    public static byte[] disk(Guest guest, OptionalLong address, NetworkSettings.@Nullable Lan lan) {
        LeaseRequest request = guest.lease().request();
        List<String> keys = Extras.sshKeys(request, guest.number());
        Map<String, Object> about = new LinkedHashMap<>();
        // cloud-init sets the network up only for a new instance.
        about.put("instance-id", guest.name() + (address.isEmpty() ? "" : "-" + Subnet.format(address.getAsLong())));
        about.put("local-hostname", "lease" + request.id() + "-" + (guest.number() + 1));
        about.put("public-keys", keys);
        boolean isUsersDisk = Extras.fromLease(request) != 0
                || (request.image() != null
                        && ImageFolders.isPrivate(request.image().id()));
        SortedMap<String, String> files = new TreeMap<>();
        files.put("META-DATA", Json.write(about) + "\n");
        // The name has only letters, digits and dashes.
        files.put(
                "USER-DATA",
                keys.isEmpty() ? "#cloud-config\n{}\n" : REPLACE_KEYS.formatted(guest.name(), isUsersDisk));
        if (lan != null && address.isPresent() && lan.range().subnet().contains(address.getAsLong())) {
            files.put("NETWORK-CONFIG", Json.write(network(address.getAsLong(), lan)) + "\n");
        }
        return SeedDisk.of(files);
    }

    /** Version 1 of the format, which works with every distribution's tools. */
    private static Map<String, Object> network(long address, NetworkSettings.Lan lan) {
        Map<String, Object> subnet = new TreeMap<>(Map.of(
                "type",
                "static",
                "address",
                Subnet.format(address) + "/" + lan.range().prefix(),
                "gateway",
                Subnet.format(lan.gateway()),
                "dns_nameservers",
                lan.nameServers().stream().map(Subnet::format).toList()));
        Map<String, Object> card = new TreeMap<>(Map.of(
                "type",
                "physical",
                "name",
                "eth0",
                "mac_address",
                NetworkCard.macFor(address),
                "subnets",
                List.of(subnet)));
        return new TreeMap<>(Map.of("version", 1, "config", List.of(card)));
    }
}
