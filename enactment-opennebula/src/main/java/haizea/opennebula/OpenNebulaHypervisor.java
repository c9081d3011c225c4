package haizea.opennebula;

import static java.util.Objects.requireNonNull;

import haizea.config.options.Configuration;
import haizea.config.options.OpenNebulaOptions;
import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.enactment.spi.Finding;
import haizea.enactment.spi.Guest;
import haizea.enactment.spi.Hypervisor;
import haizea.enactment.spi.SchedulerPort;
import haizea.formats.request.Extras;
import haizea.formats.text.InputException;
import haizea.formats.text.Words;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** {@code mode: opennebula}. A VM's name here is its id there. */
public final class OpenNebulaHypervisor implements Hypervisor {
    private static final int MOST_REMEMBERED = 1000;

    private final Configuration config;
    private final ZoneId zone;
    private final Oned oned;
    private final VmOrders orders;
    private final Map<String, Requirement.Test> requirements = new ConcurrentHashMap<>();
    private volatile @Nullable OneSurvey survey;

    public OpenNebulaHypervisor(Configuration config, Map<String, String> environment, ZoneId zone) {
        this.config = config;
        this.zone = zone;
        oned = new Oned(config, environment);
        orders = new VmOrders(oned);
    }

    @Override
    public List<Source> open(SchedulerPort port) {
        survey = new OneSurvey(oned, port, config, zone);
        return List.of(survey());
    }

    private OneSurvey survey() {
        return requireNonNull(survey);
    }

    @Override
    public void begin() {
        survey().beginIntake();
    }

    @Override
    public List<Finding> check() {
        return new OneCheck(oned).findings();
    }

    @Override
    public boolean isExclusive() {
        return false;
    }

    /** Only the intake may name VMs, since it has OpenNebula's word for who owns them. */
    @Override
    public LeaseRequest admit(LeaseRequest request, boolean byAdmin) {
        for (String extra : request.extras().keySet()) {
            if (extra.startsWith(Application.EXTRA_PREFIX) || extra.equals(Extras.FROM_LEASE)) {
                throw new InputException("a request to this server cannot have " + Words.quote(extra));
            }
        }
        return request;
    }

    @Override
    public boolean hasVms(LeaseRequest request) {
        return !Application.vmsOf(request).isEmpty();
    }

    @Override
    public String nameOf(LeaseRequest request, int vm) {
        return Application.vmsOf(request).get(vm);
    }

    @Override
    public String constraintOf(LeaseRequest request) {
        return Application.requirementsOf(request);
    }

    /** Of a host that has not been seen since the start, nothing is known to speak against it. */
    @Override
    public boolean satisfies(String host, String constraint) {
        if (requirements.size() > MOST_REMEMBERED) {
            requirements.clear();
        }
        OneHost known = survey().hosts().get(host);
        return known == null
                || requirements.computeIfAbsent(constraint, Requirement::parse).test(known.facts());
    }

    @Override
    public long rulesVersion() {
        return survey().version();
    }

    private int idOf(String host) throws IOException {
        OneHost known = survey().hosts().get(host);
        if (known == null) {
            throw new IOException("OpenNebula has no host " + host);
        }
        return known.id();
    }

    private static int idOf(Guest guest) {
        return Integer.parseInt(guest.name());
    }

    @Override
    public void start(Guest guest, String host) throws IOException {
        orders.deploy(idOf(guest), idOf(host));
    }

    @Override
    public long save(Guest guest, String host) throws IOException {
        orders.stop(idOf(guest));
        return guest.size().amount(Capacity.MEMORY);
    }

    @Override
    public void migrate(Guest guest, String from, String to) throws IOException {
        orders.migrate(idOf(guest), idOf(to));
    }

    @Override
    public void shutDown(Guest guest, String host) throws IOException {
        orders.leave(idOf(guest), terminates(guest), false);
    }

    @Override
    public void destroy(Guest guest, String host) throws IOException {
        orders.leave(idOf(guest), terminates(guest), true);
    }

    @Override
    public void mend(Guest guest, String host) throws IOException {
        orders.recover(idOf(guest), guest.hasRun());
    }

    @Override
    public void reboot(Guest guest, String host, boolean hard) throws IOException {
        orders.reboot(idOf(guest), hard);
    }

    @Override
    public void release(Guest guest, String host) throws IOException {
        if (terminates(guest)) {
            orders.terminate(idOf(guest));
        }
    }

    /** Only by option, and only a VM that has run and whose lease is over, without a failure. */
    private boolean terminates(Guest guest) {
        Lease lease = guest.lease();
        boolean isOver = lease.outcome() != null
                ? lease.state() == LeaseState.DONE || lease.state() == LeaseState.CANCELLED
                : lease.stage() == Stage.STOPPING && lease.slot().ending() == Slot.Ending.FINISH;
        return config.get(OpenNebulaOptions.TERMINATE) && isOver && guest.hasRun();
    }

    @Override
    public void close() {}
}
