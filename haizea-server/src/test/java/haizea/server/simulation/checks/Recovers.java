package haizea.server.simulation.checks;

import haizea.core.lease.LeaseState;
import haizea.enactment.model.Stored;
import haizea.server.simulation.Users;
import haizea.server.simulation.World;
import haizea.server.store.Snapshot;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Once the faults stop, and without another restart, every lease finishes and a new one runs. */
public final class Recovers extends Checker {
    private final World world;
    private final Users users;

    public Recovers(World world, Users users) {
        this.world = world;
        this.users = users;
    }

    @Override
    public void atEnd() {
        Snapshot stored = world.store.snapshot();
        require(stored.live().isEmpty(), () -> "leases " + stored.live().keySet() + " never finish");
        require(
                stored.records().all(Stored.VMS).isEmpty(),
                () -> stored.records().all(Stored.VMS) + " are never forgotten");
        List<Integer> last = users.requests.get(users.requests.size() - 1).ids;
        require(
                last.size() == 1 && world.lease(last.get(0)).state() == LeaseState.DONE,
                () -> "a new lease does not run");
        require(!world.log.toString().contains("after an internal error"), () -> "a defect has ended a lease");
        require(!world.log.toString().contains("at haizea."), () -> "a defect is in the log");
        users.defects.forEach(defect -> findings.add(ExceptionUtils.getStackTrace(defect)));
    }
}
