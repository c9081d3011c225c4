package haizea.libvirt.storage;

import haizea.libvirt.connection.Names;
import haizea.libvirt.connection.Pool;
import haizea.libvirt.connection.Session;
import haizea.libvirt.host.HostLinks;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.libvirt.LibvirtException;

/** The copies of images in the pools. Each is sent once to a storage, and stays while a disk rests on it. */
final class BaseImages {
    private final HostLinks links;

    /** By base: held for reading while an overlay is put on it, and for writing while it is dropped. */
    private final Map<String, ReadWriteLock> baseUse = new ConcurrentHashMap<>();

    /** By base and storage: held while it is sent. */
    private final Map<List<String>, Lock> baseSending = new ConcurrentHashMap<>();

    BaseImages(HostLinks links) {
        this.links = links;
    }

    /** Runs the work with the base in the pool. A base counts only once its mark says that all of it has arrived. */
    void with(Pool.Base base, String host, Pool pool, Session.Call<InputStream> content, Session.Command work)
            throws LibvirtException, IOException {
        if (!base.isInPool()) {
            work.run();
            return;
        }
        Lock use = useOf(base.path()).readLock();
        lock(use);
        try {
            String storage = links.sharingWith(host).stream().findFirst().orElse(host);
            Lock sending = baseSending.computeIfAbsent(List.of(base.path(), storage), key -> new ReentrantLock());
            lock(sending);
            try {
                if (!pool.knows(base.path() + Names.READY) && !pool.refreshed().knows(base.path() + Names.READY)) {
                    try (InputStream in = content.run()) {
                        pool.upload(base.path(), in);
                    }
                    pool.createEmpty(base.path() + Names.READY);
                }
            } finally {
                sending.unlock();
            }
            work.run();
        } finally {
            use.unlock();
        }
    }

    void dropIfUnused(Pool pool, String base) throws LibvirtException, IOException {
        Lock use = useOf(base).writeLock();
        if (!use.tryLock()) {
            return;
        }
        try {
            for (String disk : pool.certainNames()) {
                if (disk.startsWith("haizea-")
                        && disk.endsWith(Names.disk(""))
                        && pool.baseOf(disk)
                                .filter(its -> its.path().equals(base))
                                .isPresent()) {
                    return;
                }
            }
            pool.delete(base + Names.READY);
            pool.delete(base);
        } finally {
            use.unlock();
        }
    }

    private ReadWriteLock useOf(String base) {
        return baseUse.computeIfAbsent(base, key -> new ReentrantReadWriteLock());
    }

    private static void lock(Lock lock) throws InterruptedIOException {
        try {
            lock.lockInterruptibly();
        } catch (InterruptedException e) {
            throw new InterruptedIOException("the image was still on its way");
        }
    }
}
