package haizea.server.simulation.fakes;

import haizea.enactment.spi.DiskCopy;
import haizea.enactment.spi.Disks;
import haizea.enactment.spi.Guest;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;

/** The fake hosts' disks, with the marks that libvirt's pools have. It knows which work is on only one copy. */
public final class FakeStorage implements Disks {
    /** A copy that is not whole yet. */
    private static final int PARTIAL = -1;

    public long keepSeconds = 200;
    /** VMs whose work has gone. A restore may bring their lease back. */
    final Set<String> deleted = new HashSet<>();

    /** Is told each VM of which a disk goes whose work is on no other. */
    public Consumer<String> onWorkDeleted = name -> {};

    private final FakeHypervisor site;

    /** By VM and run: the run that the disk came from, or 0. */
    private final Map<String, Map<Integer, Integer>> parents = new HashMap<>();

    private int setAside;

    FakeStorage(FakeHypervisor site) {
        this.site = site;
    }

    void write(String name, FakeHypervisor.Host host, int run) {
        parents.computeIfAbsent(name, any -> new HashMap<>()).put(run, host.disks.getOrDefault(name, 0));
        host.disks.put(name, run);
        deleted.remove(name);
    }

    List<DiskCopy> on(String host) {
        FakeHypervisor.Host there = site.hosts.get(host);
        return there.disks.keySet().stream()
                .map(name -> new DiskCopy(name, host, state(name, there), there.memories.containsKey(name)))
                .toList();
    }

    /** Null if there is no copy. */
    static DiskCopy.State state(String name, FakeHypervisor.Host host) {
        return host.disks.containsKey(name) ? host.marks.getOrDefault(name, DiskCopy.State.CURRENT) : null;
    }

    void makeRoom(String name, FakeHypervisor.Host host, DiskCopy.State mark) throws IOException {
        if (host.disks.containsKey(name) && state(name, host) != DiskCopy.State.OUTDATED) {
            throw new IOException("a copy is there already");
        }
        remove(name, host);
        host.disks.put(name, PARTIAL);
        host.marks.put(name, mark);
    }

    private void remove(String name, FakeHypervisor.Host host) {
        site.harmIf(host.running.containsKey(name), name + " loses its disk while it runs");
        host.memories.remove(name);
        host.marks.remove(name);
        Integer run = host.disks.remove(name);
        if (run != null
                && run != PARTIAL
                && site.hosts.values().stream()
                        .flatMap(other -> other.disks.entrySet().stream())
                        .noneMatch(copy -> StringUtils.substringBefore(copy.getKey(), "-aside")
                                        .equals(name)
                                && descends(name, copy.getValue(), run))) {
            onWorkDeleted.accept(name);
            deleted.add(name);
        }
    }

    private boolean descends(String name, int run, int from) {
        return run == from
                || (run > from
                        && descends(name, parents.getOrDefault(name, Map.of()).getOrDefault(run, 0), from));
    }

    void mark(String name, FakeHypervisor.Host host, FakeHypervisor.Host otherEnd) {
        boolean hasArrived = host.marks.remove(name) == DiskCopy.State.ARRIVING;
        if (otherEnd != null
                && state(name, otherEnd) == (hasArrived ? DiskCopy.State.CURRENT : DiskCopy.State.ARRIVING)) {
            otherEnd.marks.put(name, DiskCopy.State.OUTDATED);
        }
    }

    @Override
    public void copy(String name, String from, Guest guest, String to) throws IOException {
        site.act("copy", name, to, host -> {
            FakeHypervisor.Host source = site.reach(from);
            if (!guest.hasRun() && !source.disks.containsKey(name)) {
                return;
            }
            if (state(name, source) != DiskCopy.State.CURRENT) {
                throw new IOException("its disk is missing");
            }
            makeRoom(guest.name(), host, DiskCopy.State.OUTDATED);
            site.mayFail("upload", to);
            host.disks.put(guest.name(), source.disks.get(name));
            if (guest.resumes() && source.memories.containsKey(name)) {
                host.memories.put(name, source.memories.get(name));
            }
            host.marks.remove(guest.name());
            site.mayFail("confirm", to);
            if (name.equals(guest.name())) {
                source.marks.put(name, DiskCopy.State.OUTDATED);
            } else {
                site.runs.put(guest.name(), source.disks.get(name));
            }
        });
    }

    @Override
    public void confirm(String name, String on, String otherEnd) throws IOException {
        site.act("confirm", name, on, host -> mark(name, host, otherEnd == null ? null : site.reach(otherEnd)));
    }

    @Override
    public void dropOutdated(String name, String on, String home) throws IOException {
        site.act("drop", name, on, host -> {
            if (state(name, host) == DiskCopy.State.OUTDATED
                    && state(name, site.reach(home)) == DiskCopy.State.CURRENT) {
                remove(name, host);
            }
        });
    }

    @Override
    public Optional<String> setAside(String name, String on, String home) throws IOException {
        String aside = name + "-aside" + ++setAside;
        site.act("set-aside", name, on, host -> {
            if (host.disks.containsKey(name) && !on.equals(home)) {
                host.disks.put(aside, host.disks.get(name));
                remove(name, host);
            }
        });
        return Optional.of(aside).filter(site.hosts.get(on).disks::containsKey);
    }

    @Override
    public void delete(String name, String on) throws IOException {
        site.act("delete", name, on, host -> remove(name, host));
    }

    @Override
    public boolean areShared(String host, String other) {
        return host.equals(other);
    }

    @Override
    public long keepSeconds() {
        return keepSeconds;
    }

    @Override
    public void fetchImage(String image, String host) {}

    @Override
    public void dropImages(String host, BiPredicate<String, String> hostWantsImage) {}

    @Override
    public InputStream read(String name, String host) {
        throw new UnsupportedOperationException();
    }

    @Override
    public String saveImage(String name, String host, String owner, String imageName) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<Image> images(String user) {
        return List.of();
    }

    @Override
    public String privateImage(String owner, String imageName) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void deleteImage(String id) {}
}
