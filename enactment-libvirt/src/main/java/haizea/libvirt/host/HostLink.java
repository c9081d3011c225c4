package haizea.libvirt.host;

import static java.util.Objects.requireNonNullElse;

import haizea.config.ini.LibvirtHost;
import haizea.config.options.Configuration;
import haizea.config.options.LibvirtOptions;
import haizea.core.lease.Capacity;
import haizea.libvirt.connection.MonitorEvents;
import haizea.libvirt.connection.Names;
import haizea.libvirt.connection.Pool;
import haizea.libvirt.connection.Session;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.libvirt.CPUCompareResult;
import org.libvirt.Domain;
import org.libvirt.LibvirtException;
import org.libvirt.NodeInfo;
import org.libvirt.event.DomainEvent;
import org.libvirt.event.DomainEventType;
import org.libvirt.event.LifecycleListener;
import org.libvirt.event.StoppedDetail;

/** The connection to one host, and what has been learnt of it. Only surveys connect, so no action hangs on that. */
public final class HostLink {
    public final LibvirtHost host;
    public final Devices devices;
    public final Shutdowns shutdowns = new Shutdowns(System::nanoTime);

    /** The domains that an action is working on. */
    public final Set<String> busy = ConcurrentHashMap.newKeySet();

    /** Those that have stopped since the last survey, with whether they powered off. */
    public final Map<String, Boolean> stopped = new ConcurrentHashMap<>();

    private final LibvirtOptions.Virtualization virtualization;
    private final String poolName;
    private final Runnable onEvent;
    private final LifecycleListener listener = this::lifecycleChanged;
    private final MonitorEvents monitorEvents = new MonitorEvents((domain, event, details) -> {
        if (domain.startsWith("haizea-")) {
            shutdowns.heard(domain, event, details);
        }
    });
    private final Map<Set<String>, Boolean> runsProcessor = new ConcurrentHashMap<>();
    private volatile @Nullable Session session;
    private volatile @Nullable Machine machine;
    private volatile Set<String> poolMarks = Set.of();

    public HostLink(LibvirtHost host, Configuration config, Runnable onEvent) {
        this.host = host;
        this.onEvent = onEvent;
        devices = new Devices(host);
        virtualization = config.get(LibvirtOptions.VIRTUALIZATION);
        poolName = config.get(LibvirtOptions.POOL);
    }

    public Session connect() throws IOException {
        Session current = session;
        if (current != null && current.works()) {
            return current;
        }
        session = null;
        Session fresh = Session.to(host.uri());
        Session.tell(() -> {
            machine = Machine.of(fresh.getCapabilities(), virtualization);
            fresh.addLifecycleListener(listener);
            fresh.listen(monitorEvents, Shutdowns.EVENTS);
        });
        shutdowns.reconnected();
        session = fresh;
        return fresh;
    }

    public Session session() throws IOException {
        Session current = session;
        if (current == null || !current.works()) {
            throw new IOException("there is no connection to " + host.name());
        }
        return current;
    }

    public Pool pool() throws LibvirtException, IOException {
        return new Pool(session(), poolName);
    }

    public Optional<Machine> machine() {
        return Optional.ofNullable(machine);
    }

    /** How other hosts and users reach it. */
    public String address() {
        return isLocal() ? "127.0.0.1" : requireNonNullElse(host.uri().getHost(), host.name());
    }

    public boolean isLocal() {
        return host.uri().getAuthority() == null;
    }

    /** The same for two URIs that lead to one daemon. */
    public Optional<String> identity() {
        Matcher socket = Pattern.compile("socket=[^&]*")
                .matcher(String.valueOf(host.uri().getQuery()));
        return machine()
                .filter(known -> !known.uuid().isEmpty())
                .map(known -> known.uuid() + host.uri().getPath() + (socket.find() ? socket.group() : ""));
    }

    /** Marks the pool if nobody has. One host does so at a time, so that a shared pool gets one mark. */
    public void readMarks(Pool pool) throws LibvirtException, IOException {
        Set<String> marks = marksIn(pool);
        if (marks.isEmpty()) {
            synchronized (HostLink.class) {
                if (marksIn(pool.refreshed()).isEmpty()) {
                    pool.createEmpty(Names.POOL_MARK + UUID.randomUUID());
                }
            }
            marks = marksIn(pool);
        }
        poolMarks = marks;
    }

    public static Set<String> marksIn(Pool pool) throws LibvirtException {
        return pool.names().stream()
                .filter(name -> name.startsWith(Names.POOL_MARK))
                .collect(Collectors.toUnmodifiableSet());
    }

    boolean sharesStorageWith(HostLink other) {
        return host.equals(other.host) || !Collections.disjoint(poolMarks, other.poolMarks);
    }

    /** Whether a VM that saw the other's processor can go on here. It is no until {@link #compareWith} has run. */
    public boolean canRunFrom(HostLink other) {
        Machine here = machine;
        Machine there = other.machine;
        return here != null
                && there != null
                && here.isKindOf(there)
                && (!here.hasKvm()
                        || here.features().containsAll(there.features())
                        || runsProcessor.getOrDefault(there.features(), false));
    }

    /** Asks the daemon about a kind of processor that it has not been asked about. */
    public void compareWith(HostLink other) throws IOException {
        Machine there = other.machine;
        if (there != null && there.hasKvm() && !canRunFrom(other) && !runsProcessor.containsKey(there.features())) {
            try {
                CPUCompareResult result = session().compareCPU(there.cpuXml());
                runsProcessor.put(
                        there.features(),
                        result == CPUCompareResult.VIR_CPU_COMPARE_IDENTICAL
                                || result == CPUCompareResult.VIR_CPU_COMPARE_SUPERSET);
            } catch (LibvirtException e) {
                if (session().works()) {
                    runsProcessor.put(there.features(), false);
                }
            }
        }
    }

    /** Grows as more is learnt of the processors. */
    public int knowledge() {
        return runsProcessor.size()
                + Objects.hashCode(machine().map(Machine::features).orElse(null));
    }

    /** A destroyed domain reports a shutdown too, so only the detail of its stop is trusted. */
    private int lifecycleChanged(Domain domain, DomainEvent event) {
        try {
            String name = domain.getName();
            if (event.getType() == DomainEventType.STOPPED && name.startsWith("haizea-")) {
                StoppedDetail detail = event.getDetail();
                if (detail == StoppedDetail.SHUTDOWN) {
                    shutdowns.poweredOff(name);
                } else {
                    shutdowns.forget(name);
                }
                stopped.put(name, detail == StoppedDetail.SHUTDOWN);
            } else if (event.getType() == DomainEventType.STARTED) {
                stopped.remove(name);
                shutdowns.forget(name);
            }
            onEvent.run();
            return 0;
        } catch (LibvirtException e) {
            return -1;
        }
    }

    /** On a thread of its own, since the daemon may be frozen. Calls that are under way keep the connection alive. */
    public void disconnect() {
        Session current = session;
        session = null;
        if (current != null) {
            Thread closing = new Thread(() -> {
                try {
                    current.removeLifecycleListener(listener);
                } catch (LibvirtException e) {
                    stopped.clear();
                }
            });
            closing.setDaemon(true);
            closing.start();
        }
    }

    public static Capacity capacity(Session session, LibvirtHost host, Configuration config) throws LibvirtException {
        NodeInfo node = session.nodeInfo();
        Capacity capacity = Capacity.of(100L * node.cpus, node.memory / 1024)
                .less(Capacity.of(config.get(LibvirtOptions.RESERVED_CPU), config.get(LibvirtOptions.RESERVED_MEMORY)));
        for (Map.Entry<String, List<List<String>>> kind : host.devices().entrySet()) {
            capacity = capacity.with(kind.getKey(), kind.getValue().size());
        }
        return capacity;
    }
}
