package haizea.core.placement;

import haizea.slottable.Vacancy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.function.IntBinaryOperator;

/** Narrows vacancies by giving each VM in turn to the host with the lowest score. Like neighbours are scored once. */
final class VmByVm {
    interface Score {
        /** For a host that has been given so many of these VMs already. It does not fall as that number grows. */
        double of(int host, int taken);
    }

    private record Offer(double score, Vacancy hosts, int taken) implements Comparable<Offer> {
        @Override
        public int compareTo(Offer other) {
            return score != other.score
                    ? Double.compare(score, other.score)
                    : Integer.compare(hosts.firstHost(), other.hosts.firstHost());
        }
    }

    private VmByVm() {}

    /** Splits vacancies into like hosts. Given a host and a limit, {@code alikeUntil} finds the first that differs. */
    static List<Vacancy> split(List<Vacancy> vacancies, IntBinaryOperator alikeUntil) {
        List<Vacancy> parts = new ArrayList<>(vacancies.size());
        for (Vacancy vacancy : vacancies) {
            int end = vacancy.firstHost() + vacancy.hosts();
            for (int host = vacancy.firstHost(); host < end; ) {
                int next = host + 1 == end ? end : alikeUntil.applyAsInt(host, end);
                parts.add(vacancy.part(host, next - host));
                host = next;
            }
        }
        return parts;
    }

    static void choose(int vms, List<Vacancy> vacancies, IntBinaryOperator alikeUntil, Score score) {
        List<Offer> first = new ArrayList<>();
        for (Vacancy hosts : split(vacancies, alikeUntil)) {
            first.add(new Offer(score.of(hosts.firstHost(), 0), hosts, 0));
        }
        PriorityQueue<Offer> offers = new PriorityQueue<>(first);
        Map<Integer, Vacancy> chosen = new TreeMap<>();
        for (int left = vms; left > 0; ) {
            Offer best = offers.remove();
            Vacancy hosts = best.hosts;
            int count = Math.min(left, hosts.hosts());
            int taken = best.taken + 1;
            left -= count;
            chosen.put(hosts.firstHost(), share(hosts.part(hosts.firstHost(), count), taken));
            if (count < hosts.hosts() && best.taken > 0) {
                int rest = hosts.firstHost() + count;
                chosen.put(rest, share(hosts.part(rest, hosts.hosts() - count), best.taken));
            }
            if (taken < hosts.vmsPerHost()) {
                offers.add(new Offer(score.of(hosts.firstHost(), taken), hosts, taken));
            }
        }
        vacancies.clear();
        vacancies.addAll(chosen.values());
    }

    private static Vacancy share(Vacancy hosts, int vmsPerHost) {
        return new Vacancy(
                hosts.firstHost(), hosts.hosts(), vmsPerHost, hosts.tenants(), hosts.lastChange(), hosts.nextChange());
    }

    static void leastLoaded(PlacementModule.Placing placing, List<Vacancy> vacancies, SiteLoad load) {
        choose(
                placing.vms(),
                vacancies,
                load::alikeUntil,
                (host, taken) -> load.load(host) + (double) (taken * placing.cpu()) * load.weight(host));
    }
}
