package native

// exceptions holds the fields where the API server demands less than the tags say.
var exceptions = map[string]exception{}
