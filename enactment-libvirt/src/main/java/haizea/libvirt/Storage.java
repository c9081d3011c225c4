package haizea.libvirt;

import static java.util.Objects.requireNonNull;

import haizea.config.InputException;
import haizea.config.Words;
import haizea.config.options.Configuration;
import haizea.config.options.LibvirtOptions;
import haizea.enactment.Disks;
import haizea.enactment.Guest;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BiPredicate;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.libvirt.LibvirtException;

/** The VMs' files in the hosts' pools: a base image, an overlay on it, a seed, and saved memory. */
final class Storage implements Disks {
    private static final long MEGABYTE = 1 << 20;

    private final Map<String, HostLink> links;
    private final ImageFolders images;
    private final Names names;
    private final Configuration config;

    /** By base: held for reading while an overlay is put on it, and for writing while it is dropped. */
    private final Map<String, ReadWriteLock> baseUse = new ConcurrentHashMap<>();

    /** By base and storage: held while it is sent. */
    private final Map<List<String>, Lock> baseSending = new ConcurrentHashMap<>();

    private final Set<String> exports = ConcurrentHashMap.newKeySet();

    Storage(Map<String, HostLink> links, ImageFolders images, Names names, Configuration config) {
        this.links = links;
        this.images = images;
        this.names = names;
        this.config = config;
    }

    HostLink link(String host) throws IOException {
        HostLink link = links.get(host);
        if (link == null) {
            throw new IOException(host + " is no longer in the configuration");
        }
        return link;
    }

    @Override
    public long keepSeconds() {
        return config.get(LibvirtOptions.KEEP_DISKS);
    }

    @Override
    public boolean areShared(String host, String other) {
        HostLink one = links.get(host);
        HostLink another = links.get(other);
        return one != null && another != null && one.sharesStorageWith(another);
    }

    /** Asked anew before anything is overwritten or deleted, since a mount may have changed. */
    static boolean areOne(Pool pool, Pool other) throws LibvirtException, IOException {
        Set<String> marks = HostLink.marksIn(pool);
        Set<String> otherMarks = HostLink.marksIn(other);
        if (marks.isEmpty() || otherMarks.isEmpty()) {
            throw new IOException("a storage pool has lost its mark, so it cannot be told whether it is shared");
        }
        return !Collections.disjoint(marks, otherMarks);
    }

    @Override
    public boolean isOn(String name, String host) throws IOException {
        return Session.ask(
                () -> link(host).pool().refreshed().find(Names.disk(name)).isPresent());
    }

    @Override
    public void fetchImage(String image, String host) throws IOException {
        ImageFile file = images.read(image);
        Session.tell(() -> onBase(
                baseFor(file), host, link(host).pool().refreshed(), () -> Files.newInputStream(file.path()), () -> {}));
    }

    private Pool.Base baseFor(ImageFile image) {
        boolean isThere = config.get(LibvirtOptions.SHARED_IMAGE_DIR) && !image.isPrivate();
        return new Pool.Base(isThere ? image.path().toString() : names.base(image), image.format());
    }

    /** Makes the VM's disk if it has none, and its seed unless a running domain has that open. */
    DomainXml.Files prepare(Guest guest, String host, Pool pool, boolean isInUse) throws LibvirtException, IOException {
        String disk = Names.disk(guest.name());
        if (!guest.hasRun() && !pool.knows(disk)) {
            ImageFile image =
                    images.read(requireNonNull(guest.lease().request().image()).id());
            long bytes = Math.max(
                    image.diskBytes(),
                    MEGABYTE
                            * Math.max(
                                    config.get(LibvirtOptions.DISK_SIZE),
                                    guest.size().amount("Disk")));
            Pool.Base base = baseFor(image);
            onBase(
                    base,
                    host,
                    pool,
                    () -> Files.newInputStream(image.path()),
                    () -> pool.createOverlay(disk, base, bytes));
        }
        Pool.Base base = baseOf(pool, disk);
        String seed = Names.seed(guest.name());
        if (config.get(LibvirtOptions.CLOUD_INIT) && !(isInUse && pool.knows(seed))) {
            pool.upload(seed, new ByteArrayInputStream(SeedDisk.of(guest)));
        }
        return new DomainXml.Files(pool.path(disk), pool.path(base.path()), base.format(), pool.path(seed));
    }

    private static Pool.Base baseOf(Pool pool, String disk) throws LibvirtException, IOException {
        return pool.baseOf(disk)
                .orElseThrow(() -> new IOException(pool.path(disk) + " is damaged: it names no base image"));
    }

    /** An empty overlay on the target, for a live migration to fill. */
    void prepareArrival(Guest guest, Pool source, String host, Pool pool) throws LibvirtException, IOException {
        String disk = Names.disk(guest.name());
        Pool.Base base = baseOf(source, disk);
        pool.delete(disk);
        onBase(
                base,
                host,
                pool,
                () -> source.download(base.path()),
                () -> pool.createOverlay(disk, base, source.diskBytes(disk)));
    }

    @Override
    public void copy(String name, String from, Guest guest, String to) throws IOException {
        Session.tell(() -> {
            Pool source = link(from).pool().refreshed();
            Pool target = link(to).pool().refreshed();
            if ((name.equals(guest.name()) && areOne(source, target))
                    || (!guest.hasRun() && source.find(Names.disk(name)).isEmpty())) {
                return;
            }
            Pool.Base base = baseOf(source, Names.disk(name));
            onBase(
                    base,
                    to,
                    target,
                    () -> source.download(base.path()),
                    () -> target.upload(Names.disk(guest.name()), source.download(Names.disk(name))));
            target.deleteIfKnown(Names.memory(guest.name()));
            if (guest.resumes() && source.find(Names.memory(name)).isPresent()) {
                target.upload(Names.memory(guest.name()), source.download(Names.memory(name)));
            }
        });
    }

    /** Runs the work with the base in the pool. A base counts only once its mark says that all of it has arrived. */
    private void onBase(Pool.Base base, String host, Pool pool, Session.Call<InputStream> content, Session.Command work)
            throws LibvirtException, IOException {
        if (!base.isInPool()) {
            work.run();
            return;
        }
        Lock use = useOf(base.path()).readLock();
        lock(use);
        try {
            String storage = links.keySet().stream()
                    .filter(other -> areShared(host, other))
                    .findFirst()
                    .orElse(host);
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

    void release(String name, String host) throws IOException {
        Session.tell(() -> {
            Pool pool = link(host).pool().refreshed();
            pool.delete(Names.memory(name));
            pool.delete(Names.seed(name));
        });
    }

    @Override
    public void discard(String name, String host, @Nullable String home) throws IOException {
        Session.tell(() -> {
            Pool pool = link(host).pool().refreshed();
            if (home == null || !areOne(pool, link(home).pool().refreshed())) {
                for (String volume :
                        List.of(Names.memory(name), Names.seed(name), Names.export(name), Names.disk(name))) {
                    pool.delete(volume);
                }
            }
        });
    }

    @Override
    public void dropImages(String host, BiPredicate<String, String> hostWantsImage) throws IOException {
        Set<String> kept = new HashSet<>();
        for (String id : images.allIds()) {
            if (links.keySet().stream().anyMatch(other -> areShared(host, other) && hostWantsImage.test(other, id))) {
                images.tryToRead(id).ifPresent(image -> kept.add(names.base(image)));
            }
        }
        Session.tell(() -> {
            Pool pool = link(host).pool();
            for (String base : pool.names()) {
                if (base.startsWith(names.basePrefix()) && !base.endsWith(Names.READY) && !kept.contains(base)) {
                    dropIfUnused(pool, base);
                }
                // Left by a server that stopped during a download.
                String name = StringUtils.substringBeforeLast(base, Names.export(""));
                if (base.endsWith(Names.export("")) && name.contains("-" + names.site()) && exports.add(name)) {
                    try {
                        pool.delete(base);
                    } finally {
                        exports.remove(name);
                    }
                }
            }
        });
    }

    private void dropIfUnused(Pool pool, String base) throws LibvirtException, IOException {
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

    @Override
    public InputStream read(String name, String host) throws IOException {
        String export = Names.export(name);
        Pool pool = Session.ask(() -> link(host).pool().refreshed());
        // Running guests must not be paused for want of the space that the copy takes.
        if (Session.ask(() -> pool.freeBytes() - pool.bytesWithBase(Names.disk(name)))
                < config.get(LibvirtOptions.MIN_FREE_SPACE) * MEGABYTE / 2) {
            throw new InputException(host + " has too little disk space to prepare the disk");
        }
        if (!exports.add(name)) {
            throw new InputException("that disk is being read already; try again when that is done");
        }
        Closeable cleanUp = () -> {
            try {
                Session.tell(() -> pool.delete(export));
            } finally {
                exports.remove(name);
            }
        };
        try {
            return new FilterInputStream(Session.ask(() -> {
                pool.delete(export);
                pool.flatten(Names.disk(name), export);
                return pool.download(export);
            })) {
                @Override
                public void close() throws IOException {
                    cleanUp.close();
                }
            };
        } catch (IOException e) {
            try (cleanUp) {
                throw e;
            }
        }
    }

    @Override
    public String saveImage(String name, String host, String owner, String imageName) throws IOException {
        String id = ImageFolders.privateId(owner, imageName);
        if (images.exists(id)) {
            throw new InputException("there is a private image " + Words.quote(imageName)
                    + " already; delete it, or choose another name");
        }
        try (InputStream in = read(name, host)) {
            images.save(id, in);
        }
        return id;
    }

    @Override
    public List<Image> images(String user) throws IOException {
        return images.idsFor(user).stream()
                .flatMap(id -> images.tryToRead(id).stream())
                .map(image -> new Image(image.id(), image.megabytes(), image.isPrivate()))
                .toList();
    }

    @Override
    public String privateImage(String owner, String imageName) {
        String id = ImageFolders.privateId(owner, imageName);
        if (!images.exists(id)) {
            throw new InputException("you have no private image " + Words.quote(imageName));
        }
        return id;
    }

    @Override
    public void deleteImage(String id) throws IOException {
        images.delete(id);
    }
}
