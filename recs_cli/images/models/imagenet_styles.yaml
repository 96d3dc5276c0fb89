# The built-in styles, as model-labelled groups of ImageNet-1k's classes: indices, and ranges a-b.
#
# `subjects` are things that a photo shows. Their probability goes straight to the style.
# `settings` decide what is left. ImageNet has no forest and no street, but a forest raises the
# logits of fungi and deer, and a street those of buses and shops. A setting scores the mean
# logit of its `typical` classes, mixed with that of its `nearby` ones, plus `offset`.

least_subject: 0.1  # a less probable class is no subject: 250 animals would add up to one
typical_share: 0.3
sharpness: 5        # the settings share what is left by the softmax of their scores times this

subjects:
  beach:
    bathing: 445 775 801 842 973 983
  nature:
    plants: 946 984-990
    fungi: 947 991-997
  wildlife:
    fish: 0-6 389-397
    birds: 7-24 80-100 127-146
    reptiles and amphibians: 25-50 52-68
    invertebrates: 70-77 107-110 113-117 120 125 300-313 315-329
    mammals: 101-106 147-150 269-280 286-299 330 331 334-337 339-388
  art:
    paintings and crafts: 572 611 643 696 725 739 741 863 883 917
    classical music: 432 486 558 566 594 683 889
    costume: 601 614 689
  entertainment:
    stage: 401 402 420 513 541 542 546 641 642 650 699 776 818 819 822 854 875
    fairs and games: 476 552 573 645 723 800
    sport: 429 430 560 746 768 781 805 890 981
  food:
    dishes: 118 121-124 766 809 909 923-935 959-965
    produce: 936-945 948-957
    drinks: 440 441 907 966-969
    places: 415 467 509 762
  other:
    furniture: 431 453 493 495 516 520 526 548 553 556 564 598 619 648 721 750 765 831 846 894
    kitchen and bathroom: 435 534 651 760 794 804 827 859 861 876 882 896 897 999
    screens and devices: 487 508 527 590 592 605 620 662 664 673 681 688 713 742 761 782 851 916
    paper: 418 446 478 549 692 769 798 918 921 922
    pets: 151-268 281-285 332 333 338

settings:
  beach:
    offset: -0.3
    typical:
      shore: 437 460 977 978
    nearby:
      headlands and boats: 976 403 484 510 536 540 554 625 628 724 780 814 833 871 913 914
      bathing: 433 445 638 639 801 842 973
      sea life: 33 34 112 139 140 143 144 147 150 327 328
  mountain:
    offset: -0.3
    typical:
      peaks: 672 795 970 980
    nearby:
      land: 755 908 915 974 979
      winter sport: 450 537 796 802
      animals: 81 145 279 289 296 336 348-350
  nature:
    offset: 0.3
    typical:
      countryside: 646 703 912 975
    nearby:
      land: 425 825 839 958 979
      woodcraft: 410 448 456 472 491 596 634 671 843
      plants and fungi: 947 984-986 988-997
      woodland animals: 101 104 274 292 295 297 334 335 337 341 342 365-367
  city:
    offset: 0.2
    typical:
      streets: 468 829 874 919 920
    nearby:
      traffic: 407 555 569 576 612 627 654 665 670 675 705 734 779
      street furniture: 409 412 480 557 637 704 707 791 877
      shops and buildings: 424 454 498 624 727 743 788 860
      skyline: 405 517
  historic:
    offset: 0
    typical:
      monuments: 483 663 668 698 708 832 873 884
    nearby:
      buildings and relics: 406 442 497 500 538 649 682 825 835 857
      desert and highland: 354 355 972
      dress: 399 501 887
  other:
    offset: 0
    floor: 0.75     # so that it wins when no setting is evident
    typical:
      rooms: 564 831 846 851 905
    nearby:
      furniture: 453 493 526 532 548 556 598 619 721 750 765 789 799 894
