package haizea.libvirt.storage;

import haizea.enactment.spi.DiskCopy;
import haizea.libvirt.connection.Names;
import haizea.libvirt.connection.Pool;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.libvirt.LibvirtException;

/**
 * Tells a VM's current disk from other copies of it, by empty volumes beside them. A store that was restored from a
 * backup does not know where disks have gone since, so only these marks may decide that a copy can go.
 */
public final class DiskCopies {
    private static final String OUTDATED = ".outdated";
    private static final String ARRIVING = ".arriving";

    private DiskCopies() {}

    public static List<DiskCopy> on(String host, Pool pool, Names names) throws LibvirtException {
        Set<String> volumes = Set.copyOf(pool.names());
        return volumes.stream()
                .flatMap(volume -> names.vmOf(volume).stream())
                .distinct()
                .sorted()
                .flatMap(vm ->
                        state(vm, volumes)
                                .map(state -> new DiskCopy(vm, host, state, volumes.contains(Names.memory(vm))))
                                .stream())
                .toList();
    }

    /** Empty if the pool has no copy. */
    public static Optional<DiskCopy.State> state(String vm, Pool pool) throws LibvirtException, IOException {
        return state(vm, Set.copyOf(pool.currentNames()));
    }

    private static Optional<DiskCopy.State> state(String vm, Set<String> volumes) {
        if (volumes.contains(vm + OUTDATED)) {
            return Optional.of(DiskCopy.State.OUTDATED);
        }
        if (volumes.contains(vm + ARRIVING)) {
            return Optional.of(DiskCopy.State.ARRIVING);
        }
        return volumes.contains(Names.disk(vm)) ? Optional.of(DiskCopy.State.CURRENT) : Optional.empty();
    }

    static boolean is(DiskCopy.State state, String vm, Pool pool) throws LibvirtException, IOException {
        return state(vm, pool).equals(Optional.of(state));
    }

    static void mark(DiskCopy.State state, String vm, Pool pool) throws LibvirtException, IOException {
        String wanted = switch (state) {
            case CURRENT -> "";
            case OUTDATED -> OUTDATED;
            case ARRIVING -> ARRIVING;
        };
        if (!wanted.isEmpty() && !pool.knows(vm + wanted)) {
            pool.createEmpty(vm + wanted);
        }
        for (String mark : List.of(ARRIVING, OUTDATED)) {
            if (!mark.equals(wanted)) {
                pool.deleteIfKnown(vm + mark);
            }
        }
    }

    /** Before a copy arrives. It is marked first, so that half of one is never taken for the disk. */
    static void makeRoom(DiskCopy.State state, String vm, Pool pool) throws LibvirtException, IOException {
        if (state(vm, pool).filter(found -> found != DiskCopy.State.OUTDATED).isPresent()) {
            throw new IOException(pool.path(Names.disk(vm)) + " is there already, and may hold work");
        }
        deleteFiles(vm, pool);
        mark(state, vm, pool);
    }

    /** The marks go last, so that what is left meanwhile does not look current. */
    static void delete(String vm, Pool pool) throws LibvirtException, IOException {
        deleteFiles(vm, pool);
        mark(DiskCopy.State.CURRENT, vm, pool);
    }

    private static void deleteFiles(String vm, Pool pool) throws LibvirtException, IOException {
        for (String volume :
                List.of(Names.memory(vm), Names.seed(vm), Names.export(vm), Names.nvram(vm), Names.disk(vm))) {
            pool.delete(volume);
        }
    }
}
