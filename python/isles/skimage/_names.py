"""The names of scikit-image's properties, now and in its earlier versions."""

# Each property, with the names that it had before.
_EARLIER = {
    "area": "Area",
    "area_bbox": "BoundingBoxArea bbox_area",
    "area_convex": "ConvexArea convex_area",
    "area_filled": "FilledArea filled_area",
    "axis_major_length": "MajorAxisLength major_axis_length",
    "axis_minor_length": "MinorAxisLength minor_axis_length",
    "bbox": "BoundingBox",
    "centroid": "Centroid",
    "centroid_local": "LocalCentroid local_centroid",
    "centroid_weighted": "WeightedCentroid weighted_centroid",
    "centroid_weighted_local": "WeightedLocalCentroid weighted_local_centroid",
    "coords": "Coordinates",
    "coords_scaled": "",
    "eccentricity": "Eccentricity",
    "equivalent_diameter_area": "EquivDiameter equivalent_diameter",
    "euler_number": "EulerNumber",
    "extent": "Extent",
    "feret_diameter_max": "FeretDiameter FeretDiameterMax",
    "image": "Image",
    "image_convex": "ConvexImage convex_image",
    "image_filled": "FilledImage filled_image",
    "image_intensity": "IntensityImage intensity_image",
    "inertia_tensor": "InertiaTensor",
    "inertia_tensor_eigvals": "InertiaTensorEigvals",
    "intensity_max": "MaxIntensity max_intensity",
    "intensity_mean": "MeanIntensity mean_intensity",
    "intensity_median": "",
    "intensity_min": "MinIntensity min_intensity",
    "intensity_std": "std_intensity",
    "label": "Label",
    "moments": "Moments",
    "moments_central": "CentralMoments",
    "moments_hu": "HuMoments",
    "moments_normalized": "NormalizedMoments",
    "moments_weighted": "WeightedMoments weighted_moments",
    "moments_weighted_central": "WeightedCentralMoments weighted_moments_central",
    "moments_weighted_hu": "WeightedHuMoments weighted_moments_hu",
    "moments_weighted_normalized": "WeightedNormalizedMoments weighted_moments_normalized",
    "num_pixels": "",
    "orientation": "Orientation",
    "perimeter": "Perimeter",
    "perimeter_crofton": "CroftonPerimeter",
    "slice": "Slice",
    "solidity": "Solidity",
}

NAMES = tuple(_EARLIER)
RENAMED = {old: name for name, earlier in _EARLIER.items() for old in earlier.split()}
# Iterating over a region gives only the properties that have had another name.
LISTED = sorted(set(RENAMED.values()))


def is_grey(name: str) -> bool:
    return "intensity" in name or "weighted" in name
