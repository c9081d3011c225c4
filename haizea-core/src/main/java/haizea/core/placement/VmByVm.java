package haizea.core.placement;

import haizea.slottable.Vacancy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;

/** Narrows vacancies by giving each VM in turn to the host with the lowest score. */
final class VmByVm {
    interface Score {
        /** For a host that has been given so many of these VMs already. */
        double of(int host, int taken);
    }

    private record Offer(double score, int host, int taken, Vacancy vacancy) implements Comparable<Offer> {
        @Override
        public int compareTo(Offer other) {
            return score != other.score ? Double.compare(score, other.score) : Integer.compare(host, other.host);
        }
    }

    private VmByVm() {}

    static void choose(int vms, List<Vacancy> vacancies, Score score) {
        List<Offer> first = new ArrayList<>();
        for (Vacancy vacancy : vacancies) {
            for (int host = vacancy.firstHost(); host < vacancy.firstHost() + vacancy.hosts(); host++) {
                first.add(new Offer(score.of(host, 0), host, 0, vacancy));
            }
        }
        PriorityQueue<Offer> offers = new PriorityQueue<>(first);
        Map<Integer, Vacancy> chosen = new LinkedHashMap<>();
        for (int vm = 0; vm < vms; vm++) {
            Offer best = offers.remove();
            int taken = best.taken + 1;
            chosen.put(
                    best.host,
                    new Vacancy(
                            best.host,
                            1,
                            taken,
                            best.vacancy.tenants(),
                            best.vacancy.lastChange(),
                            best.vacancy.nextChange()));
            if (taken < best.vacancy.vmsPerHost()) {
                offers.add(new Offer(score.of(best.host, taken), best.host, taken, best.vacancy));
            }
        }
        vacancies.clear();
        vacancies.addAll(chosen.values());
    }

    static void leastLoaded(PlacementModule.Placing placing, List<Vacancy> vacancies, SiteLoad load) {
        choose(
                placing.vms(),
                vacancies,
                (host, taken) -> load.load(host) + (double) (taken * placing.cpu()) * load.weight(host));
    }
}
