package haizea.server.api.answers;

import com.fasterxml.jackson.annotation.JsonProperty;
import haizea.enactment.spi.Disks;
import java.util.List;

public record ImageList(List<Image> images) {
    public record Image(
            String name,
            long megabytes,
            @JsonProperty("private") boolean ownedByCaller) {
        static Image of(Disks.Image image) {
            String name = image.isPrivate() ? image.id().substring(image.id().lastIndexOf('/') + 1) : image.id();
            return new Image(name, image.megabytes(), image.isPrivate());
        }
    }

    public static ImageList of(List<Disks.Image> images) {
        return new ImageList(images.stream().map(Image::of).toList());
    }
}
