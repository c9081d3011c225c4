package haizea.libvirt.images;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import haizea.formats.io.WholeFile;
import haizea.formats.text.EnvironmentException;
import haizea.formats.text.ExplainedException;
import haizea.formats.text.InputException;
import haizea.formats.text.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The operator's images, and those that users have saved. A private one's id is {@code ~OWNER/NAME}. */
public final class ImageFolders {
    private static final Pattern PRIVATE_NAME = Pattern.compile("\\w[\\w.-]{0,63}");
    private static final int MOST_DEPTH = 4;
    private static final int MOST_NAMED = 8;
    private static final int PART_BYTES = 8 << 20;

    private static final String UEFI_MARK = ".uefi";

    private final Path common;
    private final Path personal;
    private final long leastFreeBytes;

    public ImageFolders(Path common, Path personal, long leastFreeBytes) {
        this.common = common.toAbsolutePath();
        this.personal = personal.toAbsolutePath();
        this.leastFreeBytes = leastFreeBytes;
    }

    public static boolean isPrivate(String id) {
        return id.startsWith("~");
    }

    public static String privateId(String owner, String name) {
        if (!PRIVATE_NAME.matcher(name).matches()) {
            throw new InputException(
                    "an image's name has up to 64 letters, digits, dots and dashes, unlike " + Words.quote(name));
        }
        return "~" + owner + "/" + name;
    }

    /** What a user means by a name: their own image of that name, or else the operator's. */
    public ImageFile resolve(String written, String user, boolean byAdmin) {
        String id = written;
        if (PRIVATE_NAME.matcher(written).matches() && exists(privateId(user, written))) {
            id = privateId(user, written);
        }
        boolean mayUse = !isPrivate(id)
                || byAdmin
                || id.substring(0, Math.max(0, id.lastIndexOf('/'))).equals("~" + user);
        try {
            if (!mayUse || !exists(id)) {
                throw new InputException("there is no image " + Words.quote(written) + choices(user));
            }
            return read(id);
        } catch (IOException e) {
            throw new InputException(
                    "the image " + Words.quote(written) + " cannot be used: " + ExplainedException.describe(e));
        }
    }

    /** Such as {@code ; there are a and b}. */
    public String choices(String user) {
        try {
            List<String> ids = idsFor(user);
            return ids.isEmpty()
                    ? "; the site has none yet"
                    : "; choose from " + String.join(", ", ids.subList(0, Math.min(MOST_NAMED, ids.size())))
                            + (ids.size() > MOST_NAMED ? " and more (see haizea-list-images)" : "");
        } catch (IOException e) {
            return "; the image folder cannot be read: " + ExplainedException.describe(e);
        }
    }

    public ImageFile read(String id) throws IOException {
        if (!exists(id)) {
            throw new IOException("the image " + Words.quote(id) + " is gone");
        }
        return ImageFile.read(
                id,
                file(id),
                Files.exists(uefiMark(id)) || (!isPrivate(id) && Files.exists(Path.of(file(id) + UEFI_MARK))));
    }

    /** A private image's mark is hidden, since its owner may give another image any plain name. */
    private Path uefiMark(String id) throws IOException {
        return isPrivate(id)
                ? privateFile(id).resolveSibling("." + privateFile(id).getFileName() + UEFI_MARK)
                : common.resolve(id + UEFI_MARK);
    }

    private boolean isUefiMark(String id) {
        return id.endsWith(UEFI_MARK) && exists(id.substring(0, id.length() - UEFI_MARK.length()));
    }

    public Optional<ImageFile> tryToRead(String id) {
        try {
            return Optional.of(read(id));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    public boolean exists(String id) {
        try {
            return Files.isRegularFile(file(id));
        } catch (IOException e) {
            return false;
        }
    }

    /** Neither {@code ..} nor a link leads out of the folder, and none leads to a private image. */
    private Path file(String id) throws IOException {
        try {
            if (isPrivate(id)) {
                return privateFile(id).toRealPath();
            }
            Path real = common.resolve(id).toRealPath();
            boolean isPersonal = Files.exists(personal) && real.startsWith(personal.toRealPath());
            if (!real.startsWith(common.toRealPath())
                    || isPersonal
                    || id.startsWith("/")
                    || ("/" + id).contains("/.")) {
                throw new NoSuchFileException(id);
            }
            return real;
        } catch (InvalidPathException e) {
            throw new NoSuchFileException(id);
        }
    }

    private Path privateFile(String id) throws NoSuchFileException {
        int slash = id.lastIndexOf('/');
        if (slash < 0 || !PRIVATE_NAME.matcher(id.substring(slash + 1)).matches()) {
            throw new NoSuchFileException(id);
        }
        return folderOf(id.substring(1, slash)).resolve(id.substring(slash + 1));
    }

    private Path folderOf(String owner) {
        return personal.resolve("~" + URLEncoder.encode(owner, UTF_8));
    }

    public List<String> commonIds() throws IOException {
        return names(common).stream()
                .filter(id -> !isPrivate(id) && exists(id) && !isUefiMark(id))
                .toList();
    }

    public List<String> idsFor(String user) throws IOException {
        List<String> ids = new ArrayList<>(commonIds());
        if (Files.isDirectory(folderOf(user))) {
            names(folderOf(user)).stream()
                    .map(name -> "~" + user + "/" + name)
                    .filter(this::exists)
                    .forEach(ids::add);
        }
        return ids;
    }

    public List<String> allIds() throws IOException {
        List<String> ids = new ArrayList<>(commonIds());
        if (Files.isDirectory(personal)) {
            names(personal).stream()
                    .map(name -> URLDecoder.decode(name, UTF_8))
                    .filter(id -> isPrivate(id) && exists(id))
                    .forEach(ids::add);
        }
        return ids;
    }

    private static List<String> names(Path folder) throws IOException {
        Path real = folder.toRealPath();
        try (Stream<Path> files = Files.find(real, MOST_DEPTH, (file, attributes) -> !attributes.isDirectory())) {
            return files.map(file -> real.relativize(file).toString()).sorted().toList();
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }

    /** Whole or not at all, and never at the cost of the last free space. */
    public void save(String id, InputStream content, boolean needsUefi) throws IOException {
        Path file = privateFile(id);
        Files.createDirectories(
                personal, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        try (WholeFile whole = new WholeFile(file, WholeFile.ownerOnly()).removedOnExit()) {
            OutputStream out = whole.stream();
            for (byte[] part = content.readNBytes(PART_BYTES); part.length > 0; part = content.readNBytes(PART_BYTES)) {
                if (personal.toFile().getUsableSpace() < leastFreeBytes + part.length) {
                    throw new EnvironmentException("the server has too little disk space for another image");
                }
                out.write(part);
            }
            Files.deleteIfExists(uefiMark(id));
            if (needsUefi) {
                Files.createFile(uefiMark(id));
            }
            whole.commit();
        }
    }

    /** Removes what a server that stopped while it saved an image has left. */
    public void tidy() throws IOException {
        for (String name : Files.isDirectory(personal) ? names(personal) : List.<String>of()) {
            if (name.matches("~[^/]*/\\..*\\.\\p{XDigit}+\\.part")) {
                Files.delete(personal.resolve(name));
            }
        }
    }

    public void delete(String id) throws IOException {
        Files.delete(privateFile(id));
        Files.deleteIfExists(uefiMark(id));
    }
}
