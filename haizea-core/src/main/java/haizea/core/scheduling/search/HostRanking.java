package haizea.core.scheduling.search;

import haizea.core.lease.Capacity;
import haizea.core.lease.DiskImage;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Slot;
import haizea.core.placement.HostSelection;
import haizea.core.placement.PlacementModule;
import haizea.core.placement.SiteLoad;
import haizea.core.scheduling.images.ImageCaches;
import haizea.core.scheduling.settings.ImageSettings;
import haizea.slottable.Group;
import haizea.slottable.Interval;
import haizea.slottable.Vacancy;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The order in which hosts with room are taken: the policy's, after what the engine knows and the policy does not. */
public final class HostRanking {
    private final PlacementModule policy;
    private final SiteLoad load;
    private final int cpuKind;
    private final int memoryKind;
    private final ImageSettings images;
    private final ImageCaches caches;

    /** By first host: the runs of leases that a re-plan has cut short, and hopes to let go on. */
    private final NavigableMap<Integer, Spared> spared = new TreeMap<>();

    private record Spared(int endHost, long until) {}

    public HostRanking(PlacementModule policy, SiteLoad load, ImageSettings images, ImageCaches caches) {
        this.policy = policy;
        this.load = load;
        cpuKind = load.site().kindOf(Capacity.CPU);
        memoryKind = load.site().kindOf(Capacity.MEMORY);
        this.images = images;
        this.caches = caches;
    }

    HostRanking inHostOrder() {
        return new HostRanking(
                HostSelection.IN_ORDER, load, ImageSettings.UNMANAGED, new ImageCaches(ImageSettings.UNMANAGED));
    }

    boolean isHostOrder() {
        return policy == HostSelection.IN_ORDER && !images.transferred() && spared.isEmpty();
    }

    /** Whether the slot table's snuggest vacancies are the ones that would come first anyway. */
    boolean prefersSnugHosts(LeaseRequest request) {
        DiskImage image = images.imageOf(request);
        return policy == HostSelection.GREEDY
                && spared.isEmpty()
                && (image == null || caches.hostsWith(image).isEmpty());
    }

    /** Until {@link #spareNobody}, the slot's hosts are taken last. */
    public void spare(Slot slot) {
        slot.placement().runs().forEach(run -> spared.put(run.firstHost(), new Spared(run.endHost(), slot.end())));
    }

    public void spareNobody() {
        spared.clear();
    }

    void rank(LeaseRequest request, Group vms, Interval window, List<Vacancy> vacancies) {
        policy.rank(
                new PlacementModule.Placing(
                        request,
                        vms.count(),
                        vms.each().amount(cpuKind),
                        vms.each().amount(memoryKind)),
                vacancies,
                load);
        DiskImage image = images.imageOf(request);
        if (image != null && !caches.hostsWith(image).isEmpty()) {
            putFirst(caches.hostsWith(image), true, vacancies);
        }
        if (!spared.isEmpty()) {
            BitSet wanted = new BitSet();
            spared.forEach((first, run) -> wanted.set(first, run.until > window.start() ? run.endHost : first));
            putFirst(wanted, false, vacancies);
        }
    }

    /** Splits the vacancies by the set, and puts first those that are in it, or those that are not. */
    private static void putFirst(BitSet hosts, boolean inside, List<Vacancy> vacancies) {
        List<Vacancy> first = Vacancy.within(hosts, inside, vacancies);
        List<Vacancy> last = Vacancy.within(hosts, !inside, vacancies);
        vacancies.clear();
        vacancies.addAll(first);
        vacancies.addAll(last);
    }
}
