package haizea.libvirt.host;

import haizea.enactment.spi.VmObservation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a guest powered off by choice, or because its host is shutting down. libvirt reports both alike, but
 * QEMU also reports each press of the power button, and each signal that ends it. A request through the guest agent
 * leaves no such trace, so then the host is asked. Thread-safe.
 */
public final class Shutdowns {
    /** The events of QEMU's monitor that {@link #heard} needs. */
    static final String EVENTS = "^(POWERDOWN|SHUTDOWN|VSERPORT_CHANGE)$";

    /** A host's libvirt-guests waits 300 s for its guests, by default. */
    private static final long LONGEST_SHUTDOWN = TimeUnit.SECONDS.toNanos(330);

    /** A host that still answers this long after its last guest was shut down is not going down itself. */
    private static final long POWER_OFF = TimeUnit.SECONDS.toNanos(20);

    private static final long OWN_PRESS = TimeUnit.SECONDS.toNanos(5);

    /** One run of a domain. Times are null until the thing has happened. */
    private static final class Run {
        @Nullable
        Long pressedByUs;

        @Nullable
        Long toldByHost;

        @Nullable
        Long poweredOff;

        boolean hasAgent;
        boolean isGuestOff;

        boolean isHalted;
        boolean isInDoubt;
    }

    private final LongSupplier nanos;
    private final Map<String, Run> runs = new HashMap<>();
    private @Nullable Long lastHalt;

    Shutdowns(LongSupplier nanos) {
        this.nanos = nanos;
    }

    public synchronized void expectPowerButton(String domain) {
        run(domain).pressedByUs = nanos.getAsLong();
    }

    synchronized void heard(String domain, String event, String details) {
        Run run = run(domain);
        // Once a guest is off, libvirt itself ends QEMU with a signal.
        boolean isByHost = event.equals("POWERDOWN")
                ? !isWithin(OWN_PRESS, run.pressedByUs)
                : details.contains("host-signal") && !run.isGuestOff;
        run.isGuestOff |= details.contains("guest-shutdown");
        if (isByHost) {
            run.toldByHost = nanos.getAsLong();
        }
        run.hasAgent |= event.equals("VSERPORT_CHANGE");
    }

    synchronized void poweredOff(String domain) {
        Run run = run(domain);
        run.poweredOff = nanos.getAsLong();
        run.isHalted = isWithin(LONGEST_SHUTDOWN, run.toldByHost);
        if (run.isHalted) {
            lastHalt = run.poweredOff;
        }
        run.isInDoubt = run.hasAgent && !run.isHalted && !isWithin(LONGEST_SHUTDOWN, run.pressedByUs);
    }

    /** The domain has started anew, or has left in another way. */
    synchronized void forget(String domain) {
        runs.remove(domain);
    }

    /** The daemon was away, as it is while its host reboots. */
    synchronized void reconnected() {
        List.copyOf(runs.keySet()).forEach(domain -> settle(domain, true));
        runs.values().removeIf(run -> run.poweredOff == null);
        lastHalt = null;
    }

    /** Whether it has powered off, and only its host can tell why. */
    public synchronized boolean isInDoubt(String domain) {
        return run(domain).isInDoubt;
    }

    public synchronized void settle(String domain, boolean wasByHost) {
        Run run = run(domain);
        if (run.isInDoubt && wasByHost) {
            run.isHalted = true;
            lastHalt = nanos.getAsLong();
        }
        run.isInDoubt = false;
    }

    /** For a domain that has powered off. */
    public synchronized VmObservation.Status statusOf(String domain) {
        return run(domain).isHalted ? VmObservation.Status.HALTED : VmObservation.Status.POWERED_OFF;
    }

    /** Forgets the domains that have powered off, but for these. */
    public synchronized void keepOnly(Predicate<String> isNeeded) {
        runs.entrySet().removeIf(entry -> entry.getValue().poweredOff != null && !isNeeded.test(entry.getKey()));
    }

    public synchronized boolean isHostGoingDown() {
        return isWithin(POWER_OFF, lastHalt)
                || (isWithin(LONGEST_SHUTDOWN, lastHalt)
                        && runs.values().stream()
                                .anyMatch(run -> run.poweredOff == null && isWithin(LONGEST_SHUTDOWN, run.toldByHost)));
    }

    private Run run(String domain) {
        return runs.computeIfAbsent(domain, name -> new Run());
    }

    private boolean isWithin(long span, @Nullable Long time) {
        return time != null && nanos.getAsLong() - time < span;
    }
}
