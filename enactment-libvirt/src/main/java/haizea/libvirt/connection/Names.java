package haizea.libvirt.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.core.lease.LeaseRequest;
import haizea.libvirt.images.ImageFile;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The names of one site's domains and volumes. No user's text is part of any. */
public record Names(String site) {
    /** Hosts that see the same volume of this kind share their storage. */
    public static final String POOL_MARK = "haizea-pool-";

    public static final String READY = ".ready";

    private static final Pattern VM = Pattern.compile("haizea-(\\d{1,9})-\\d+-([-\\w]+)");

    /** With the submission's time, so that not even an id that a restored store gives again leads to an older disk. */
    public String vm(LeaseRequest request, int vm) {
        return "haizea-" + request.id() + "-" + (vm + 1) + "-" + site
                + Long.toString(request.timing().submit(), Character.MAX_RADIX);
    }

    /** The VM of this site that a domain or volume belongs to. A disk that was set aside counts as one of its own. */
    public Optional<String> vmOf(String name) {
        String vm = StringUtils.substringBefore(name, ".");
        return leaseOf(vm) > 0 ? Optional.of(vm) : Optional.empty();
    }

    /** 0 if the name is not one of this site's. */
    public int leaseOf(String vm) {
        Matcher parts = VM.matcher(vm);
        return parts.matches() && parts.group(2).startsWith(site) ? Integer.parseInt(parts.group(1)) : 0;
    }

    public static String setAside(String vm, int number) {
        return vm + "-aside" + number;
    }

    public static UUID uuid(String vm) {
        return UUID.nameUUIDFromBytes(vm.getBytes(UTF_8));
    }

    public static String disk(String vm) {
        return vm + ".qcow2";
    }

    public static String seed(String vm) {
        return vm + ".seed";
    }

    public static String memory(String vm) {
        return vm + ".save";
    }

    /** A VM's UEFI variables. */
    public static String nvram(String vm) {
        return vm + ".nvram";
    }

    public static String export(String vm) {
        return vm + ".export";
    }

    public String base(ImageFile image) {
        return basePrefix() + image.fingerprint() + "." + image.format();
    }

    public String basePrefix() {
        return "haizea-image-" + site + "-";
    }
}
