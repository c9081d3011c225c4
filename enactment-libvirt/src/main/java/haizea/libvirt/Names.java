package haizea.libvirt;

import haizea.core.lease.LeaseRequest;

/** The names of one site's domains and volumes. No user's text is part of any. */
record Names(String site) {
    /** Hosts that see the same volume of this kind share their storage. */
    static final String POOL_MARK = "haizea-pool-";

    static final String READY = ".ready";

    /** With the submission's time, since ids come again after a backup is restored. */
    String vm(LeaseRequest request, int vm) {
        return "haizea-" + request.id() + "-" + (vm + 1) + "-" + site
                + Long.toString(request.timing().submit(), Character.MAX_RADIX);
    }

    static String disk(String vm) {
        return vm + ".qcow2";
    }

    static String seed(String vm) {
        return vm + ".seed";
    }

    static String memory(String vm) {
        return vm + ".save";
    }

    static String export(String vm) {
        return vm + ".export";
    }

    String base(ImageFile image) {
        return basePrefix() + image.fingerprint() + "." + image.format();
    }

    String basePrefix() {
        return "haizea-image-" + site + "-";
    }
}
