package haizea.core.scheduling.repair;

import static java.util.Objects.requireNonNullElse;

import haizea.core.lease.LeaseListener;
import haizea.core.scheduling.hosts.HostCondition;
import haizea.core.scheduling.hosts.HostRules;
import haizea.core.scheduling.hosts.HostStates;
import haizea.core.scheduling.hosts.Overheads;
import haizea.core.scheduling.search.SiteModel;
import haizea.core.scheduling.state.LeaseBook;
import haizea.slottable.SlotTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes in what hosts say of themselves, and has the leases moved that can no longer stay on them. */
public final class HostReports {
    private final SlotTable table;
    private final HostStates hosts;
    private final Overheads overheads;
    private final LeaseBook book;
    private final Relocator relocator;
    private final LeaseListener listener;
    private final Map<Integer, HostCondition> conditions = new HashMap<>();

    public HostReports(SiteModel model, LeaseBook book, Relocator relocator, LeaseListener listener) {
        table = model.table();
        hosts = model.hosts();
        overheads = model.overheads();
        this.book = book;
        this.relocator = relocator;
        this.listener = listener;
    }

    public void setRules(HostRules rules) {
        hosts.setHostRules(rules);
    }

    public void load(int lease, double[] percent) {
        book.followers().forEach(follower -> follower.loadReported(lease, percent, table.now()));
        listener.loadReported(lease, percent, table.now());
    }

    public boolean isUp(int host) {
        return !hosts.isDown(host);
    }

    public void setUp(int host, boolean isUp) {
        announce(host, isUp);
        if (isUp) {
            hosts.setDown(host, false);
        } else {
            relocator.hostFailed(host);
        }
    }

    /** Takes in all but failures and repairs, and tells whether any host's condition is new. */
    public boolean update(List<HostCondition> latest) {
        boolean anyChanged = false;
        for (int host = 0; host < latest.size(); host++) {
            HostCondition is = latest.get(host);
            HostCondition was = requireNonNullElse(conditions.put(host, is), HostCondition.IDLE);
            if (!is.equals(was)) {
                anyChanged = true;
                overheads.learn(host, is);
                hosts.setForeignUse(host, is.foreign());
                hosts.setWithdrawn(host, is.status() != HostCondition.Status.OPEN);
                boolean unreachable = is.status() == HostCondition.Status.UNREACHABLE;
                if (unreachable != (was.status() == HostCondition.Status.UNREACHABLE)) {
                    announce(host, !unreachable);
                }
            }
        }
        if (anyChanged) {
            relocator.leaveUnfitHosts();
        }
        return anyChanged;
    }

    private void announce(int host, boolean isUp) {
        book.followers().forEach(follower -> follower.hostChanged(host, isUp, table.now()));
        listener.hostChanged(host, isUp, table.now());
    }
}
