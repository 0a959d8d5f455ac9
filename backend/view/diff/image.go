package diff

import (
	"encoding/base64"
	"path"
	"strings"
)

// imageTypes leaves out SVG, which is shown as the text that it is.
var imageTypes = map[string]string{
	".png":  "png",
	".jpg":  "jpeg",
	".jpeg": "jpeg",
	".gif":  "gif",
	".webp": "webp",
	".bmp":  "bmp",
	".ico":  "x-icon",
	".avif": "avif",
}

func imageType(file string) string { return imageTypes[strings.ToLower(path.Ext(file))] }

// IsImage reports whether a file's name is that of a picture which the window can draw.
func IsImage(file string) bool { return imageType(file) != "" }

// ImageURL returns a version of a file as a data URL, or "" if it is not an image.
func ImageURL(file string, content []byte) string {
	kind := imageType(file)
	if kind == "" || len(content) == 0 {
		return ""
	}
	return "data:image/" + kind + ";base64," + base64.StdEncoding.EncodeToString(content)
}
