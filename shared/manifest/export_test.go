package manifest

// ServiceAccountDir lets a test stand in for a Pod.
var ServiceAccountDir = &serviceAccountDir
