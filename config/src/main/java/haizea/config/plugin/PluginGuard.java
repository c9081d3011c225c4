package haizea.config.plugin;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Stage;
import haizea.core.placement.PlacementModule;
import haizea.core.placement.SiteLoad;
import haizea.core.placement.TaskMapper;
import haizea.core.placement.Tasks;
import haizea.core.policy.PricingPolicy;
import haizea.core.policy.QueueOrder;
import haizea.slottable.Vacancy;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stands between the engine and a plug-in, and checks the answers that the engine would take on trust. */
final class PluginGuard implements InvocationHandler {
    private record Queued(Lease lease, long rank) {}

    private final Plugin<?> plugin;
    private final Object target;
    private final Map<Integer, Queued> queued = new HashMap<>();
    private final Map<Long, Integer> rankHolders = new HashMap<>();

    PluginGuard(Plugin<?> plugin, Object target) {
        this.plugin = plugin;
        this.target = target;
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws IllegalAccessException {
        try {
            return checkedCall(proxy, method, arguments);
        } catch (PluginException e) {
            throw e.about(leaseOf(method, arguments));
        } catch (RuntimeException e) {
            // Such as a null in a list, which the checks trip over.
            throw plugin.failure("the answer of " + method.getName(), e).about(leaseOf(method, arguments));
        }
    }

    private static @Nullable Integer leaseOf(Method method, Object[] arguments) {
        if (method.getParameterCount() == 0 || method.getDeclaringClass() == Comparator.class) {
            return null;
        }
        Object subject = arguments[0] instanceof PlacementModule.Placing placing ? placing.request() : arguments[0];
        if (subject instanceof Lease lease) {
            return lease.id();
        }
        return subject instanceof LeaseRequest request ? request.id() : null;
    }

    private @Nullable Object checkedCall(Object proxy, Method method, Object[] arguments)
            throws IllegalAccessException {
        Class<?> face = method.getDeclaringClass();
        if (face == PlacementModule.class && method.getName().equals("rank")) {
            List<?> offered = List.copyOf((List<?>) arguments[1]);
            call(method, arguments);
            checkRanking((PlacementModule.Placing) arguments[0], offered, (List<?>) arguments[1]);
            return null;
        }
        Object answer = call(method, arguments);
        if (answer == null) {
            require(
                    method.getReturnType() == void.class || method.getReturnType() == TaskMapper.class,
                    method.getName() + " returned null");
            if (face == QueueOrder.class) {
                followQueue((QueueOrder) proxy, arguments);
            }
            return null;
        }
        return checked(method, arguments, answer);
    }

    private @Nullable Object call(Method method, Object[] arguments) throws IllegalAccessException {
        boolean wasInterrupted = Thread.currentThread().isInterrupted();
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw plugin.failure(method.getName(), e.getTargetException());
        } finally {
            // An interrupt that the plug-in has left set would close the store's files at the next write.
            if (!wasInterrupted) {
                Thread.interrupted();
            }
        }
    }

    private Object checked(Method method, Object[] arguments, Object answer) {
        Class<?> face = method.getDeclaringClass();
        if (method.getReturnType() == TaskMapper.class || method.getReturnType() == Comparator.class) {
            return plugin.watched(method.getReturnType(), answer);
        }
        if (face == PricingPolicy.class && answer instanceof Double rate) {
            require(rate >= 0 && Double.isFinite(rate), "it gave the rate " + rate);
        } else if (face == QueueOrder.class && answer instanceof Long rank) {
            checkRank((Lease) arguments[0], rank);
        } else if (face == TaskMapper.class && answer instanceof int[] hosts) {
            checkMapping((Tasks) arguments[0], hosts);
        } else if (face == PlacementModule.class && answer instanceof List<?> moves) {
            moves.forEach(move -> checkMove((PlacementModule.Move) move, (List<?>) arguments[0]));
        }
        return answer;
    }

    /** The vacancies that were offered are in host order. */
    private void checkRanking(PlacementModule.Placing placing, List<?> offered, List<?> ranked) {
        List<Vacancy> chosen = new ArrayList<>();
        ranked.forEach(vacancy -> chosen.add((Vacancy) vacancy));
        chosen.sort(Comparator.comparingInt(Vacancy::firstHost));
        int next = 0;
        int taken = 0;
        long room = 0;
        for (Vacancy part : chosen) {
            while (next < offered.size() - 1 && end((Vacancy) offered.get(next)) <= part.firstHost()) {
                next++;
            }
            Vacancy whole = (Vacancy) offered.get(next);
            if (part.firstHost() < Math.max(taken, whole.firstHost())
                    || end(part) > end(whole)
                    || part.vms() < 1
                    || part.hosts() < 1
                    || part.vmsPerHost() > whole.vmsPerHost()) {
                throw plugin.problem("rank gave room that was not offered, or gave it twice: " + part);
            }
            taken = end(part);
            room += part.vms();
        }
        if (room < placing.vms()) {
            throw plugin.problem("rank left room for " + room + " of the " + placing.vms() + " VMs of lease "
                    + placing.request().id());
        }
    }

    private static int end(Vacancy vacancy) {
        return vacancy.firstHost() + vacancy.hosts();
    }

    private void checkMove(PlacementModule.Move move, List<?> vmsByHost) {
        boolean runs = vmsByHost.stream()
                .flatMap(vms -> ((List<?>) vms).stream())
                .anyMatch(vm ->
                        vm instanceof SiteLoad.Vm one && one.lease() == move.lease() && one.number() == move.vm());
        require(
                runs && move.host() >= 0 && move.host() < vmsByHost.size(),
                "rebalance names a VM or a host that there is not: " + move);
    }

    private void checkMapping(Tasks tasks, int[] hosts) {
        require(hosts.length == tasks.count(), "map gave " + hosts.length + " hosts for " + tasks.count() + " tasks");
        for (int task = 0; task < hosts.length; task++) {
            if (hosts[task] < 0 || hosts[task] >= tasks.hosts() || !Double.isFinite(tasks.seconds(task, hosts[task]))) {
                throw plugin.problem("map gave task " + task + " the host " + hosts[task] + ", which cannot run it");
            }
        }
    }

    /** The queue is a map by rank, so a rank that is shared or that drifts would lose a lease. */
    private void followQueue(QueueOrder order, Object[] arguments) {
        if (arguments[1] instanceof Lease after) {
            Queued old = queued.remove(after.id());
            if (old != null) {
                rankHolders.remove(old.rank);
            }
            if (after.stage() == Stage.QUEUED) {
                long rank = order.rank(after);
                Integer holder = rankHolders.put(rank, after.id());
                if (holder != null) {
                    throw plugin.problem("leases " + holder + " and " + after.id()
                            + " have the same rank; QueueOrder.at breaks ties");
                }
                queued.put(after.id(), new Queued(after, rank));
            }
        }
    }

    private void checkRank(Lease lease, long rank) {
        Queued known = queued.get(lease.id());
        if (known != null && known.rank != rank && known.lease.equals(lease)) {
            throw plugin.problem("the rank of lease " + lease.id() + " changed while it was queued");
        }
    }

    private void require(boolean holds, String problem) {
        if (!holds) {
            throw plugin.problem(problem);
        }
    }
}
