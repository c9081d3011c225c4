package haizea.libvirt.storage;

import static java.util.Objects.requireNonNull;

import haizea.config.options.Configuration;
import haizea.config.options.LibvirtOptions;
import haizea.enactment.spi.DiskCopy;
import haizea.enactment.spi.Disks;
import haizea.enactment.spi.Guest;
import haizea.formats.text.InputException;
import haizea.formats.text.Words;
import haizea.libvirt.connection.Names;
import haizea.libvirt.connection.Pool;
import haizea.libvirt.connection.Session;
import haizea.libvirt.domain.DomainXml;
import haizea.libvirt.host.HostLink;
import haizea.libvirt.host.HostLinks;
import haizea.libvirt.images.ImageFile;
import haizea.libvirt.images.ImageFolders;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import org.libvirt.LibvirtException;

/** The VMs' files in the hosts' pools: a base image, an overlay on it, a seed, UEFI variables, and saved memory. */
public final class Storage implements Disks {
    private static final long MEGABYTE = 1 << 20;

    private final HostLinks links;
    private final ImageFolders images;
    private final Names names;
    private final Configuration config;
    private final BaseImages bases;
    private final DiskExports exports;
    private final long spareBytes;

    public Storage(HostLinks links, ImageFolders images, Names names, Configuration config) {
        this.links = links;
        this.images = images;
        this.names = names;
        this.config = config;
        bases = new BaseImages(links);
        spareBytes = config.get(LibvirtOptions.MIN_FREE_SPACE) * MEGABYTE / 2;
        exports = new DiskExports(names.site(), spareBytes);
    }

    @Override
    public long keepSeconds() {
        return config.get(LibvirtOptions.KEEP_DISKS);
    }

    @Override
    public boolean areShared(String host, String other) {
        return links.shareStorage(host, other);
    }

    /** Asked anew before anything is overwritten or deleted, since a mount may have changed. */
    public static boolean areOne(Pool pool, Pool other) throws LibvirtException, IOException {
        Set<String> marks = HostLink.marksIn(pool);
        Set<String> otherMarks = HostLink.marksIn(other);
        if (marks.isEmpty() || otherMarks.isEmpty()) {
            throw new IOException("a storage pool has lost its mark, so it cannot be told whether it is shared");
        }
        return !Collections.disjoint(marks, otherMarks);
    }

    @Override
    public void fetchImage(String image, String host) throws IOException {
        ImageFile file = images.read(image);
        Session.tell(() -> bases.with(
                baseFor(file),
                host,
                links.to(host).pool().refreshed(),
                () -> Files.newInputStream(file.path()),
                () -> {}));
    }

    private Pool.Base baseFor(ImageFile image) {
        boolean isThere = config.get(LibvirtOptions.SHARED_IMAGE_DIR) && !image.isPrivate();
        return new Pool.Base(isThere ? image.path().toString() : names.base(image), image.format());
    }

    /** Makes the VM's disk if it has none, and its seed unless a running domain has that open. */
    public DomainXml.Files prepare(Guest guest, String host, Pool pool, byte[] seedDisk, boolean isInUse)
            throws LibvirtException, IOException {
        String disk = Names.disk(guest.name());
        String nvram = Names.nvram(guest.name());
        ImageFile image = guest.hasRun() || pool.knows(disk)
                ? null
                : images.read(requireNonNull(guest.lease().request().image()).id());
        if (image != null) {
            if (image.needsUefi() && !pool.knows(nvram)) {
                pool.createEmpty(nvram);
            }
            long bytes = Math.max(
                    image.diskBytes(),
                    MEGABYTE
                            * Math.max(
                                    config.get(LibvirtOptions.DISK_SIZE),
                                    guest.size().amount("Disk")));
            Pool.Base base = baseFor(image);
            bases.with(
                    base,
                    host,
                    pool,
                    () -> Files.newInputStream(image.path()),
                    () -> pool.createOverlay(disk, base, bytes));
        }
        Pool.Base base = baseOf(pool, disk);
        String seed = Names.seed(guest.name());
        if (config.get(LibvirtOptions.CLOUD_INIT) && !(isInUse && pool.knows(seed))) {
            pool.upload(seed, new ByteArrayInputStream(seedDisk));
        }
        return new DomainXml.Files(
                pool.path(disk),
                pool.path(base.path()),
                base.format(),
                pool.path(seed),
                pool.path(nvram),
                pool.knows(nvram));
    }

    private static Pool.Base baseOf(Pool pool, String disk) throws LibvirtException, IOException {
        return pool.baseOf(disk)
                .orElseThrow(() -> new IOException(pool.path(disk) + " is damaged: it names no base image"));
    }

    /** An empty overlay on the target, for a live migration to fill. */
    public void prepareArrival(Guest guest, Pool source, String host, Pool pool) throws LibvirtException, IOException {
        String disk = Names.disk(guest.name());
        Pool.Base base = baseOf(source, disk);
        DiskCopies.makeRoom(DiskCopy.State.ARRIVING, guest.name(), pool);
        bases.with(
                base,
                host,
                pool,
                () -> source.download(base.path()),
                () -> pool.createOverlay(disk, base, source.diskBytes(disk)));
    }

    @Override
    public void copy(String name, String from, Guest guest, String to) throws IOException {
        Session.tell(() -> {
            Pool source = links.to(from).pool().refreshed();
            Pool target = links.to(to).pool().refreshed();
            if ((name.equals(guest.name()) && areOne(source, target))
                    || (!guest.hasRun() && source.find(Names.disk(name)).isEmpty())) {
                return;
            }
            if (!DiskCopies.is(DiskCopy.State.CURRENT, name, source)) {
                throw new IOException(source.path(Names.disk(name)) + " is missing or outdated");
            }
            transfer(name, source, guest.name(), to, target, guest.resumes());
            if (name.equals(guest.name())) {
                DiskCopies.mark(DiskCopy.State.OUTDATED, name, source);
            }
        });
    }

    private void transfer(String name, Pool source, String newName, String host, Pool target, boolean withMemory)
            throws LibvirtException, IOException {
        Pool.Base base = baseOf(source, Names.disk(name));
        DiskCopies.makeRoom(DiskCopy.State.OUTDATED, newName, target);
        bases.with(
                base,
                host,
                target,
                () -> source.download(base.path()),
                () -> target.upload(Names.disk(newName), source.download(Names.disk(name))));
        if (source.knows(Names.nvram(name))) {
            target.upload(Names.nvram(newName), source.download(Names.nvram(name)));
        }
        if (withMemory && source.knows(Names.memory(name))) {
            target.upload(Names.memory(newName), source.download(Names.memory(name)));
        }
        DiskCopies.mark(DiskCopy.State.CURRENT, newName, target);
    }

    @Override
    public void confirm(String name, String host, @Nullable String otherEnd) throws IOException {
        Session.tell(() -> {
            Pool pool = links.to(host).pool().refreshed();
            boolean hasArrived = DiskCopies.is(DiskCopy.State.ARRIVING, name, pool);
            DiskCopies.mark(DiskCopy.State.CURRENT, name, pool);
            Pool other = otherEnd == null ? null : links.to(otherEnd).pool().refreshed();
            if (other != null
                    && !areOne(pool, other)
                    && DiskCopies.is(hasArrived ? DiskCopy.State.CURRENT : DiskCopy.State.ARRIVING, name, other)) {
                DiskCopies.mark(DiskCopy.State.OUTDATED, name, other);
            }
        });
    }

    public void release(String name, String host) throws IOException {
        Session.tell(() -> {
            Pool pool = links.to(host).pool().refreshed();
            pool.delete(Names.memory(name));
            pool.delete(Names.seed(name));
        });
    }

    @Override
    public void dropOutdated(String name, String host, String home) throws IOException {
        Session.tell(() -> {
            Pool pool = links.to(host).pool().refreshed();
            if (DiskCopies.is(DiskCopy.State.OUTDATED, name, pool)
                    && DiskCopies.is(
                            DiskCopy.State.CURRENT, name, links.to(home).pool().refreshed())) {
                DiskCopies.delete(name, pool);
            }
        });
    }

    /** libvirt cannot rename a volume, so it is copied. */
    @Override
    public Optional<String> setAside(String name, String host, @Nullable String home) throws IOException {
        return Session.ask(() -> {
            Pool pool = links.to(host).pool().refreshed();
            if (home != null && areOne(pool, links.to(home).pool().refreshed())) {
                return Optional.empty();
            }
            Optional<String> aside = Optional.empty();
            if (pool.find(Names.disk(name)).isPresent()
                    && pool.baseOf(Names.disk(name)).isPresent()) {
                if (pool.freeBytes() - pool.usedBytes(Names.disk(name)) < spareBytes) {
                    throw new IOException("its storage pool is too low on space");
                }
                aside = Optional.of(nameToSetAside(name, pool));
                transfer(name, pool, aside.get(), host, pool, false);
            } else if (pool.knows(Names.disk(name)) && DiskCopies.is(DiskCopy.State.CURRENT, name, pool)) {
                throw new IOException(pool.path(Names.disk(name)) + " is damaged: it names no base image");
            }
            DiskCopies.delete(name, pool);
            return aside;
        });
    }

    /** What an earlier try left half done is written over. */
    private static String nameToSetAside(String name, Pool pool) throws LibvirtException, IOException {
        int number = 1;
        while (DiskCopies.state(Names.setAside(name, number), pool)
                .filter(state -> state != DiskCopy.State.OUTDATED)
                .isPresent()) {
            number++;
        }
        return Names.setAside(name, number);
    }

    @Override
    public void delete(String name, String host) throws IOException {
        Session.tell(() -> DiskCopies.delete(name, links.to(host).pool().refreshed()));
    }

    @Override
    public void dropImages(String host, BiPredicate<String, String> hostWantsImage) throws IOException {
        Set<String> kept = new HashSet<>();
        for (String id : images.allIds()) {
            if (links.sharingWith(host).stream().anyMatch(other -> hostWantsImage.test(other, id))) {
                images.tryToRead(id).ifPresent(image -> kept.add(names.base(image)));
            }
        }
        Session.tell(() -> {
            Pool pool = links.to(host).pool();
            for (String volume : pool.names()) {
                if (volume.startsWith(names.basePrefix()) && !volume.endsWith(Names.READY) && !kept.contains(volume)) {
                    bases.dropIfUnused(pool, volume);
                }
                exports.dropIfLeftOver(pool, volume);
            }
        });
    }

    @Override
    public InputStream read(String name, String host) throws IOException {
        return exports.open(name, links.to(host));
    }

    @Override
    public String saveImage(String name, String host, String owner, String imageName) throws IOException {
        String id = ImageFolders.privateId(owner, imageName);
        if (images.exists(id)) {
            throw new InputException("there is a private image " + Words.quote(imageName)
                    + " already; delete it, or choose another name");
        }
        boolean needsUefi = Session.ask(
                () -> links.to(host).pool().refreshed().find(Names.nvram(name)).isPresent());
        try (InputStream in = read(name, host)) {
            images.save(id, in, needsUefi);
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
