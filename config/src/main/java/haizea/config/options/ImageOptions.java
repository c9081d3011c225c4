package haizea.config.options;

import haizea.config.ini.Option;
import haizea.config.ini.Section;
import haizea.config.ini.Type;
import haizea.core.lease.Capacity;

/** The options of {@code [deploy-imagetransfer]}. */
public final class ImageOptions {
    static final Section SECTION = new Section("deploy-imagetransfer");

    public static final Option<Boolean> MULTICAST = SECTION.declare(
            "transfer-mechanism",
            new Choices<Boolean>().add("unicast", false).add("multicast", true).one(),
            "multicast",
            "One transfer for each VM, or one for all.");
    public static final Option<Boolean> JOIN_TRANSFERS = SECTION.declare(
            "avoid-redundant-transfers",
            Type.BOOLEAN,
            "yes",
            "Whether a lease may join a multicast of its image that has not begun.");
    public static final Option<Long> FORCE_TRANSFER_TIME = SECTION.declare(
            "force-imagetransfer-time", Type.SECONDS, null, "The time of one transfer, whatever the image's size.");
    public static final Option<Boolean> IMAGE_CACHES = SECTION.declare(
            "diskimage-reuse",
            new Choices<Boolean>().add("none", false).add("image-caches", true).one(),
            "none",
            "Whether hosts keep images.");
    public static final Option<Long> CACHE_SIZE = SECTION.declare(
            "diskimage-cache-size", Type.whole(0, Capacity.MAX_AMOUNT), null, "MB of each host's cache.");

    private ImageOptions() {}
}
