package approve

// KindRelease is the kind of statement that ends a project's team and switches
// its hooks off. Its one subject has the type "project", and its content is empty.
const KindRelease = "release"
